/* While a launch speculates, this stands in for the shadow of shared memory. It knows only which
 * one thread has each dword between two barriers, or that several read it, or update it with
 * atomics. Anything else may be a race, and the launch runs again with the shadow to judge it. */
#include "simulator/check/race.h"

#include "simulator/device/speculation.h"

/*   31          12 11  10 9      0
 *  ┌──────────────┬──────┬────────┐
 *  │  generation  │ kind │ thread │
 *  └──────────────┴──────┴────────┘ */
enum {
    READ_BY_ONE = 0 << STAMP_THREAD_BITS,
    WRITTEN_BY_ONE = 1 << STAMP_THREAD_BITS,
    READ_BY_MANY = 2 << STAMP_THREAD_BITS,
    UPDATED_BY_MANY = 3 << STAMP_THREAD_BITS,
    KIND = 3 << STAMP_THREAD_BITS,
};
static_assert(KIND >> OWNER_GENERATION_SHIFT == 0, "the generation lies above the kind");

/* `own` is the generation and the thread. It has no branch, so that a row of cells vectorises. */
ALWAYS_INLINE uint32_t next_owner(uint32_t old, uint32_t own, enum touch touch, uint32_t *clashes) {
    bool is_fresh = (old ^ own) >> OWNER_GENERATION_SHIFT != 0,
         is_own = (old & ~(uint32_t)WRITTEN_BY_ONE) == own;
    if (touch == TOUCH_WRITE) {
        *clashes |= !is_fresh & !is_own;
        return own | WRITTEN_BY_ONE;
    }
    if (touch == TOUCH_ATOMIC) {
        *clashes |= !is_fresh & ((old & KIND) != UPDATED_BY_MANY);
        return own | UPDATED_BY_MANY;
    }
    *clashes |= !is_fresh & !is_own & ((old & WRITTEN_BY_ONE) != 0);
    return is_fresh ? own : is_own ? old : own | READ_BY_MANY;
}

ALWAYS_INLINE bool mark(const struct logged_access *access, uint32_t bias, enum touch touch) {
    struct race_block *block = access->wave->block;
    const struct pattern *pattern = access->pattern;
    const uint32_t first =
        block->generation << OWNER_GENERATION_SHIFT | access->wave->wave->first_thread;
    uint32_t clashes = 0;
    lane_mask lanes = access->lanes;
    enum { FEW_LANES = 8 };
    if (__builtin_popcountll(lanes) > FEW_LANES && access->bytes == DWORD_BYTES &&
        pattern_is_dense(pattern, DWORD_BYTES) && (pattern->low + bias) % DWORD_BYTES == 0) {
        uint32_t *cells = &block->owners[(pattern->low + bias) / DWORD_BYTES];
        alignas(64) uint32_t next[LANES], clash[LANES] = {0};
        EACH_LANE(lane) {
            next[lane] = next_owner(cells[lane], first + lane, touch, &clash[lane]);
            clash[lane] = -clash[lane];
        }
        lanes_merge(cells, next, lanes);
        return lanes & lanes_to_mask(clash);
    }
    /* Of neighbours that read one element, two are enough. */
    lane_mask repeating = pattern->repeating & lanes & lanes << 1;
    if (touch < TOUCH_ATOMIC)
        lanes &= ~(repeating & repeating << 1);
    if (access->bytes == DWORD_BYTES && (pattern->bits | bias) % DWORD_BYTES == 0) {
        EACH_LANE_IN(lane, lanes) {
            uint32_t *cell = &block->owners[(pattern->offsets[lane] + bias) / DWORD_BYTES];
            *cell = next_owner(*cell, first + (uint32_t)lane, touch, &clashes);
        }
        return clashes;
    }
    EACH_LANE_IN(lane, lanes) {
        uint32_t offset = pattern->offsets[lane] + bias;
        for (uint32_t *cell = &block->owners[offset / DWORD_BYTES],
                      *last = &block->owners[(offset + access->bytes - 1) / DWORD_BYTES];
             cell <= last; cell++)
            *cell = next_owner(*cell, first + (uint32_t)lane, touch, &clashes);
    }
    return clashes;
}

void race_owners_note(const struct logged_access *access, uint32_t bias) {
    struct wave *wave = access->wave->wave;
    bool may_signal = (access->touch == TOUCH_ATOMIC || access->touch == TOUCH_COHERENT_READ) &&
                      access->wave->block->launch->has_fences;
    bool clashes = access->touch == TOUCH_WRITE    ? mark(access, bias, TOUCH_WRITE)
                   : access->touch == TOUCH_ATOMIC ? mark(access, bias, TOUCH_ATOMIC)
                                                   : mark(access, bias, TOUCH_READ);
    if (clashes || may_signal)
        speculation_fail(wave->launch, NULL, LESSON_FORGOTTEN);
}
