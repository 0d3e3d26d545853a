/* Working out the pattern of a row of shared-memory addresses. */
#include "simulator/device/shape.h"

static inline lane_mask lanes_apart_by(const uint32_t offsets[LANES], uint32_t distance) {
    uint32_t gaps[LANES];
    lanes_shift_up(gaps, offsets);
    EACH_LANE(lane)
        gaps[lane] = offsets[lane] - gaps[lane];
    return lanes_holding(gaps, distance) & ~(lane_mask)1;
}

void shape_find_continuing(struct shape *shape, unsigned size) {
    shape->continuing[size] = lanes_apart_by(shape->offsets, 1u << size);
    shape->known |= (uint8_t)(1u << size);
}

static bool fills_groups(lane_mask followers) {
    const lane_mask leaders = ALL_LANES / ((1u << SHAPE_GROUP) - 1);
    return (followers | leaders) == ALL_LANES;
}

void shape_work_out(struct shape *shape, const uint32_t *restrict offsets) {
    memcpy(shape->offsets, offsets, sizeof shape->offsets);
    uint32_t before[LANES];
    lanes_shift_up(before, offsets);
    uint32_t low = UINT32_MAX, high = 0, bits = 0, falls = 0, least_gap = UINT32_MAX;
    EACH_LANE(lane) {
        uint32_t gap = (offsets[lane] - before[lane]) | -(uint32_t)(lane == 0);
        low = offsets[lane] < low ? offsets[lane] : low;
        high = offsets[lane] > high ? offsets[lane] : high;
        least_gap = gap < least_gap ? gap : least_gap;
        bits |= offsets[lane];
        falls |= offsets[lane] < before[lane];
    }
    shape->low = low;
    shape->high = high;
    shape->bits = bits;
    shape->rising = !falls;
    shape->least_gap = falls ? 0 : least_gap;
    shape->repeating = lanes_apart_by(offsets, 0);
    shape->known = 0;
    shape->grouping = fills_groups(shape->repeating)                       ? GROUPS_ALIKE
                      : fills_groups(shape_continuing(shape, DWORD_BYTES)) ? GROUPS_IN_LINE
                                                                           : GROUPS_SCATTERED;
    shape->counted.lanes = 0;
    shape->is_valid = true;
}
