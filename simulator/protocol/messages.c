/* What both sides work out from a message. */
#include "simulator/protocol/messages.h"

#include <string.h>

SCHEMA_DEFINE(host_options, HOST_OPTIONS_FIELDS)

uint64_t transfer_reach(const struct transfer_shape *shape, const struct span *span) {
    uint64_t slices, rows, sum;
    if (__builtin_mul_overflow(shape->depth - 1, span->slice, &slices) ||
        __builtin_mul_overflow(shape->height - 1, span->pitch, &rows) ||
        __builtin_add_overflow(slices, rows, &sum) ||
        __builtin_add_overflow(sum, shape->width, &sum))
        return UINT64_MAX;
    return sum;
}

bool value_test_holds(const struct value_test *test, const uint8_t *cell) {
    uint64_t found = 0;
    memcpy(&found, cell, test->size);
    found &= test->mask;
    switch (test->condition) {
    case VALUE_AT_LEAST: return found >= test->value;
    case VALUE_EQUAL: return found == test->value;
    case VALUE_AND: return found & test->value;
    default: return ~(found | (test->value & test->mask)) & test->mask;
    }
}
