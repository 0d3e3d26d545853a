/* Vector clocks. */
#include "simulator/runtime/clock.h"

#include "simulator/support/heap.h"

#include <string.h>

void clock_set(struct clock *clock, size_t index, uint64_t serial) {
    if (index >= clock->count) {
        uint64_t *serials = heap_zeroed(index + 1, sizeof *serials);
        if (clock->count)
            memcpy(serials, clock->serials, clock->count * sizeof *serials);
        free(clock->serials);
        clock->serials = serials;
        clock->count = index + 1;
    }
    clock->serials[index] = serial;
}

void clock_join(struct clock *clock, const struct clock *other) {
    for (size_t index = other->count; index--;)
        if (other->serials[index] > clock_at(clock, index))
            clock_set(clock, index, other->serials[index]);
    if (other->seconds > clock->seconds)
        clock->seconds = other->seconds;
}

bool clock_covers(const struct clock *clock, const struct clock *other) {
    for (size_t index = 0; index < other->count; index++)
        if (other->serials[index] > clock_at(clock, index))
            return false;
    return true;
}

void clock_clear(struct clock *clock) {
    free(clock->serials);
    *clock = (struct clock){0};
}

struct clock *clock_of_host(void) {
    static struct clock host;
    return &host;
}

struct clock *clock_of_signals(void) {
    static struct clock signalled;
    return &signalled;
}
