/* Vector clocks: which operations are certain to be over at some point of a stream or of the host.
 * Each live stream has an index, and operations have serial numbers that rise across all streams.
 */
#ifndef SIMULATOR_RUNTIME_CLOCK_H
#define SIMULATOR_RUNTIME_CLOCK_H

#include "simulator/support/vector_clock.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Empty when zeroed. */
struct clock {
    struct vector_clock *serials; /* the last operation of each stream that is over */
    double seconds;               /* the estimated time of that point */
};

static inline uint64_t clock_at(const struct clock *clock, size_t index) {
    return vector_clock_at(clock->serials, index);
}

/* Each stream's index at which `clock` is later than `other`. The loop may change neither. */
#define EACH_STREAM_AHEAD(index, clock, other)                                                    \
    for (uint64_t index = 0; (index = vector_clock_next_ahead((clock)->serials, (other)->serials, \
                                                              index)) != VECTOR_CLOCK_NO_KEY;     \
         index++)

/* Serial numbers only rise. */
void clock_set(struct clock *clock, size_t index, uint64_t serial);
/* Moves `clock` to the later of the two. */
void clock_join(struct clock *clock, const struct clock *other);
/* Whether all that is over at `other` is over at `clock`. */
bool clock_covers(const struct clock *clock, const struct clock *other);
void clock_clear(struct clock *clock);

/* What the host has waited for. Its threads share one clock, as they may order each other in ways
 * that the simulator does not see. */
struct clock *clock_of_host(void);
/* What the host may have learnt to be over from signal memory, which we do not see it read. */
struct clock *clock_of_signals(void);

#endif
