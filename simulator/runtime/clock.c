/* Vector clocks. */
#include "simulator/runtime/clock.h"

#include "simulator/support/heap.h"

#include <string.h>

void clock_set(struct clock *clock, size_t lane, uint64_t serial) {
    if (lane >= clock->lanes) {
        uint64_t *serials = heap_zeroed(lane + 1, sizeof *serials);
        if (clock->lanes)
            memcpy(serials, clock->serials, clock->lanes * sizeof *serials);
        free(clock->serials);
        clock->serials = serials;
        clock->lanes = lane + 1;
    }
    clock->serials[lane] = serial;
}

void clock_join(struct clock *clock, const struct clock *other) {
    for (size_t lane = other->lanes; lane--;)
        if (other->serials[lane] > clock_at(clock, lane))
            clock_set(clock, lane, other->serials[lane]);
    if (other->seconds > clock->seconds)
        clock->seconds = other->seconds;
}

bool clock_covers(const struct clock *clock, const struct clock *other) {
    for (size_t lane = 0; lane < other->lanes; lane++)
        if (other->serials[lane] > clock_at(clock, lane))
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
