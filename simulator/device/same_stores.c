/* Telling whether stores to one cell are all the same. */
#include "simulator/device/same_stores.h"

#include "simulator/device/global_row.h"

bool same_stores_agree(const struct stored_value *one, const struct stored_value *other) {
    return !one->varies && !other->varies && one->bytes == other->bytes &&
           memcmp(one->dwords, other->dwords, sizeof one->dwords) == 0;
}

void same_stores_add(struct stored_value *to, const struct stored_value *more) {
    if (!to->bytes) {
        *to = *more;
    } else if (more->bytes) {
        to->varies = !same_stores_agree(to, more);
        to->has_several_sites |= more->has_several_sites || more->site != to->site;
    }
}

/* Elements that are not aligned could overlap in part. */
static void note_value(struct stored_value *stored, const struct global_plan *plan,
                       uint32_t (*rows)[LANES], lane_mask lanes, unsigned bytes) {
    lane_mask others = 0;
    for (unsigned dword = 0; dword * DWORD_BYTES < bytes; dword++) {
        if (!stored->bytes)
            stored->dwords[dword] = rows[dword][__builtin_ctzll(lanes)];
        others |= lanes & ~lanes_holding(rows[dword], stored->dwords[dword]);
    }
    stored->varies =
        others || plan->bits & (bytes - 1) || (stored->bytes && stored->bytes != bytes);
    stored->bytes = bytes;
}

/* A lane may repeat the store of the one before, so each is made before the next is compared. */
ALWAYS_INLINE uint64_t compare_lanes(struct marking *marking, const struct global_plan *plan,
                                     uint32_t (*rows)[LANES], lane_mask lanes, unsigned bytes) {
    uint64_t changes = 0;
    EACH_LANE_IN(lane, lanes) {
        uint32_t value[WIDEST_ACCESS / DWORD_BYTES];
        for (unsigned dword = 0; dword * DWORD_BYTES < bytes; dword++)
            value[dword] = rows[dword][lane];
        uint8_t *element = bytes_at_base(plan) + plan->row.offsets[lane];
        marking->rewrites = 0;
        touch_map_mark(marking, MARK_WRITE, plan->row.base + plan->row.offsets[lane], bytes);
        changes |= memcmp(element, value, bytes) ? marking->rewrites : 0;
        memcpy(element, value, bytes);
    }
    return changes;
}

void same_stores_mark(struct marking *marking, const struct global_plan *plan,
                      uint32_t (*rows)[LANES], lane_mask lanes, unsigned bytes) {
    struct stored_value *stored = &marking->map->stored;
    if (!stored->bytes)
        stored->site = marking->site;
    stored->has_several_sites |= stored->site != marking->site;
    if (!stored->varies)
        note_value(stored, plan, rows, lanes, bytes);
    marking->clashes |= same_stores_need_shadow(stored);
    if (!stored->varies) {
        touch_map_mark_row(marking, MARK_WRITE, plan, lanes, bytes);
        marking->rewrites = 0;
        return;
    }
    if (plan->end - plan->low == bytes && bytes <= sizeof(uint64_t) &&
        lanes_are_alike(rows[0], lanes) && lanes_are_alike(rows[bytes > DWORD_BYTES], lanes))
        lanes &= -lanes;
    switch (bytes) {
#define X(size) \
    case size: marking->rewrites = compare_lanes(marking, plan, rows, lanes, size); break;
        EACH_ACCESS_SIZE(X)
#undef X
    }
}
