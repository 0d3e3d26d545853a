/* What the grader asks of the simulator for one run. */
#ifndef SIMULATOR_PROTOCOL_OPTIONS_H
#define SIMULATOR_PROTOCOL_OPTIONS_H

#include "simulator/protocol/probe.h"
#include "simulator/protocol/schema.h"

/* Who built the program. Only a strict build is trusted not to fake findings. */
enum program_build { PROGRAM_FOREIGN, PROGRAM_PLAIN, PROGRAM_STRICT };
SCHEMA_TYPE(program_build, enum program_build)
SCHEMA_TYPE(probe_mode, enum probe_mode)

/* clang-format off */
/* With a goal (see goal.h), nothing is traced: the nearest other block that meets it is named. */
#define TRACE_OPTIONS_FIELDS(X) X(number, launch) X(triple, block) X(string, goal) X(flag, backwards)
SCHEMA_DECLARE(trace_options, TRACE_OPTIONS_FIELDS)
SCHEMA_DECLARE_OPTIONAL(trace_options)

/* The launch counts from 0. The allocation is as a dump names it. */
#define PROBE_OPTIONS_FIELDS(X) \
    X(probe_mode, mode) X(number, launch) X(number, allocation) X(number, offset) X(number, bytes)
SCHEMA_DECLARE(probe_options, PROBE_OPTIONS_FIELDS)

#define OPTIONS_FIELDS(X) \
    /* For a device inside the program's own process: the descriptor that takes the records. With \
     * -1, findings go to stderr as text. */ \
    X(integer, report) \
    X(program_build, build) \
    /* The learner's files, as the compiler was given them. See learners_file.h. */ \
    X(string_array, sources) \
    /* Without checks the device behaves like hardware. The only findings are `hang` and \
     * `unsupported`. A stray access succeeds near a buffer, and elsewhere aborts the program. */ \
    X(flag, checks) \
    /* Without shortcuts every instruction takes the full way. Tests compare the two. */ \
    X(flag, shortcuts) \
    /* How often wavefronts reach an instruction before a superblock is made there. */ \
    X(unsigned, warm_up) \
    X(flag, skip_launches) /* launches succeed and do nothing */ \
    X(flag, counts)        /* write a record for each launch, copy, wait and allocation */ \
    X(flag, profile)       /* likewise, and count by line too */ \
    /* Estimate the time of every launch. Otherwise that starts with the program's first event. */ \
    X(flag, timed) \
    X(flag, ignored_calls) /* with counts: list the calls whose result the program drops */ \
    X(flag, map)           /* write a `map` record for each of the first launches */ \
    X(optional_trace_options, trace) /* write a `trace` record of this block */ \
    X(probe_options, probe) \
    X(real, budget)        /* multiplies the number of instructions after which a block hangs */ \
    X(unsigned, threads)   /* host threads that run blocks; 0 is one for each core */ \
    X(unsigned, devices)   /* the GPUs that the program sees, from 1 to MOST_DEVICES */ \
    X(number, memory)      /* bytes of device memory that may be allocated before `limit` */ \
    /* If not 0, what the device claims to have. It behaves no differently. */ \
    X(unsigned, compute_units) \
    X(unsigned, warp_size)
SCHEMA_DECLARE(options, OPTIONS_FIELDS)
/* clang-format on */

/* All checks, and nothing else. */
struct options options_usual(void);

/* The usual options as the JSON object changes them, with `threads` settled. They borrow its text;
 * options_release() frees the rest. Gives the first key that is no option's, or NULL. */
const char *options_from_json(const json_t *json, struct options *options);
/* For the caller to free. */
char *options_to_text(const struct options *options);

#endif
