/* Running operations in an order that their streams allow, and waiting for them. An operation runs
 * at once unless one that it waits for is stuck: a polling kernel, or a callback. */
#ifndef SIMULATOR_RUNTIME_QUEUE_H
#define SIMULATOR_RUNTIME_QUEUE_H

#include "simulator/runtime/work.h"

/* Takes the operation, which is on the heap. Gives its estimated end, as far as it is known. */
double queue_add(struct operation *operation);

/* Returns when all that `clock` covers is over. Other threads may run meanwhile. */
void queue_wait(const struct clock *clock);
/* The same, for a call that the timeline shows as a wait. */
void queue_wait_in_call(const struct clock *clock);
/* The host has learnt, without waiting, that it is all over. */
void queue_host_knows(const struct clock *clock);

/* Whether nothing is stuck. */
bool queue_is_idle(void);

/* For a query: whether it is all over, which then counts as a wait. Work that was queued a moment
 * ago is not ready the first time that it is asked about. */
bool queue_is_ready(const struct clock *clock);

#endif
