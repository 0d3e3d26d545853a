/* Stopping a check or a run from outside. */
#ifndef GRADER_PROCESS_CANCEL_H
#define GRADER_PROCESS_CANCEL_H

#include <stdbool.h>

/* From now on SIGTERM, SIGINT and SIGHUP do not end this process. They make the check or run in
 * progress, and any later one, kill its processes, remove its files and return as cancelled. SIGHUP
 * alone leaves a Slurm job running, to be collected later. */
void cancel_on_signals(void);
/* The signal that asked, or 0. */
int cancel_requested(void);

#endif
