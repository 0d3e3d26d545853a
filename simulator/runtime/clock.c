/* Vector clocks. */
#include "simulator/runtime/clock.h"

void clock_set(struct clock *clock, size_t index, uint64_t serial) {
    vector_clock_raise(&clock->serials, index, serial);
}

void clock_join(struct clock *clock, const struct clock *other) {
    vector_clock_join(&clock->serials, other->serials);
    if (other->seconds > clock->seconds)
        clock->seconds = other->seconds;
}

bool clock_covers(const struct clock *clock, const struct clock *other) {
    return vector_clock_next_ahead(other->serials, clock->serials, 0) == VECTOR_CLOCK_NO_KEY;
}

void clock_clear(struct clock *clock) {
    vector_clock_assign(&clock->serials, NULL);
    clock->seconds = 0;
}

struct clock *clock_of_host(void) {
    static struct clock host;
    return &host;
}

struct clock *clock_of_signals(void) {
    static struct clock signalled;
    return &signalled;
}
