/* Takes a run's records as they arrive, and fills in its execution. For execution.c alone. */
#ifndef GRADER_RUN_LISTENER_H
#define GRADER_RUN_LISTENER_H

#include "grader/run/execution.h"

/* Empty when zeroed, but for the first two. */
struct listener {
    const struct execution_request *request;
    struct execution *execution;
    /* CPU time in the program's process that was the simulator's, as in a `cpu` record, and its
     * sum. */
    double device_seconds, library_seconds, excused_seconds;
    /* The host's word is counted apart from the device's, so that a flood of it hides nothing. */
    size_t findings[2];
    bool past_unsupported[2];
};

/* For a process request's `on_record`, with the listener as its context. The first is for the
 * channel of the learner's process, and the second for that of the device's. */
void listener_take_programs(void *context, json_t *record);
void listener_take_devices(void *context, json_t *record);

#endif
