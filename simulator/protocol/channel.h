/* How the grader and the simulator reach each other. README.md, beside this file, has the formats.
 */
#ifndef SIMULATOR_PROTOCOL_CHANNEL_H
#define SIMULATOR_PROTOCOL_CHANNEL_H

/* The environment variable that holds the options, as one JSON object. */
#define CHANNEL_OPTIONS_VARIABLE "HIPTUTOR_SIM"

/* The folder, below the installation's prefix, that holds the simulator as libamdhip64.so.N. */
#define CHANNEL_LIBRARY_FOLDER "lib/hiptutor/sim"

/* The program's exit status when the simulator ends it, after reporting why. */
enum { CHANNEL_STOPPED_STATUS = 86 };

#endif
