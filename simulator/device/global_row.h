/* What the quick ways to global memory share: finding the one buffer that holds all lanes, and
 * moving and marking their elements one by one. */
#ifndef SIMULATOR_DEVICE_GLOBAL_ROW_H
#define SIMULATOR_DEVICE_GLOBAL_ROW_H

#include "simulator/device/global_plan.h"
#include "simulator/device/same_stores.h"

/* Adds the upper half of the lanes' addresses to the base. False if the lanes differ in it. */
ALWAYS_INLINE bool add_upper_half(const uint32_t *high, lane_mask lanes, uint64_t *base) {
    if (!high)
        return true;
    *base += (uint64_t)high[__builtin_ctzll(lanes)] << 32;
    return lanes_are_alike(high, lanes);
}

/* The host's writes to managed memory cannot be seen, so there the poison may mean unwritten. */
__attribute__((noinline, unused)) static bool may_hold_poison(const struct allocation *allocation,
                                                              uint64_t offset, uint64_t size) {
    const uint32_t *dwords = (const uint32_t *)allocation->bytes;
    uint32_t found = 0;
    for (uint64_t i = offset / DWORD_BYTES; i <= (offset + size - 1) / DWORD_BYTES; i++)
        found |= dwords[i] == UINT32_MAX / UINT8_MAX * MEMORY_POISON;
    return found;
}

ALWAYS_INLINE bool is_all_written(const struct allocation *allocation) {
    return allocation->kind != MEMORY_MANAGED && written_is_whole(allocation->written);
}

ALWAYS_INLINE bool is_written(const struct allocation *allocation, uint64_t offset, uint64_t size) {
    return RARELY(allocation->kind == MEMORY_MANAGED)
               ? !may_hold_poison(allocation, offset, size)
               : written_covers(allocation->written, offset, size);
}

/* The plan comes with `low` and `end` as distances from `base`. This finds their buffer, and makes
 * them addresses. */
ALWAYS_INLINE struct buffer_use *place(struct wave *wave, struct decoded_op *op, uint64_t base,
                                       struct global_plan *plan) {
    plan->low += base;
    plan->end += base;
    struct buffer_use *buffer = buffer_holding(wave->worker, op, plan->low, plan->end - plan->low);
    if (!buffer || buffer->allocation->kind == MEMORY_INTERNAL)
        return NULL;
    plan->is_apart = buffer->touches != NULL;
    plan->row.allocation = buffer->allocation;
    plan->row.buffer = (uint32_t)(buffer - wave->worker->buffers.items);
    plan->row.base = base - buffer->allocation->address;
    return buffer;
}

ALWAYS_INLINE int64_t stride_of(const uint32_t *distances, lane_mask lanes) {
    enum { FEW_LANES = 4 };
    if (__builtin_popcountll(lanes) <= FEW_LANES)
        return 0;
    const unsigned first = (unsigned)__builtin_ctzll(lanes),
                   second = (unsigned)__builtin_ctzll(lanes & (lanes - 1)),
                   last = LANES - 1 - (unsigned)__builtin_clzll(lanes);
    int64_t stride = (int64_t)distances[second] - distances[first];
    if (second > first + 1)
        stride /= second - first;
    if (distances[first] + stride * (last - first) != distances[last])
        return 0;
    uint32_t same[LANES];
    EACH_LANE(lane)
        same[lane] =
            -(uint32_t)(distances[lane] == distances[first] + (lane - first) * (uint32_t)stride);
    return lanes & ~lanes_to_mask(same) ? 0 : stride;
}

/* Gives the plan its row, in which the idle lanes repeat an active one. NULL unless the launch
 * speculates on the one buffer that holds them all. */
ALWAYS_INLINE struct buffer_use *plan_row(struct global_plan *plan, struct wave *wave,
                                          struct decoded_op *op, const uint32_t *distances,
                                          uint64_t base, lane_mask lanes) {
    uint32_t *offsets = plan->row.offsets, low = UINT32_MAX, high = 0, bits = 0;
    unsigned bytes = op->instruction.memory.bytes;
    lanes_fill_idle(offsets, distances, lanes);
    EACH_LANE(lane) {
        low = LESSER(low, offsets[lane]);
        high = GREATER(high, offsets[lane]);
        bits |= offsets[lane] + (uint32_t)base;
    }
    plan->count = 0;
    plan->row.stride = stride_of(distances, lanes);
    plan->low = low;
    plan->end = (uint64_t)high + bytes;
    plan->bits = bits | bytes;
    struct buffer_use *buffer = place(wave, op, base, plan);
    return buffer && buffer->touches ? buffer : NULL;
}

/* Likewise, for a whole instruction on the full way. */
static inline struct buffer_use *plan_row_of_access(struct global_plan *plan,
                                                    const struct access *access, lane_mask lanes) {
    uint64_t base = 0;
    return access->op->instruction.memory.bytes == access->bytes &&
                   add_upper_half(access->high, lanes, &base)
               ? plan_row(plan, access->wave, access->op, access->low, base, lanes)
               : NULL;
}

static_assert((int)WRITTEN_WORD_BITS == WORD_CELLS,
              "the written bits are found as cells of a byte");

static inline bool lanes_are_written(const struct global_plan *plan, lane_mask lanes,
                                     unsigned bytes) {
    const struct allocation *allocation = plan->row.allocation;
    if (is_all_written(allocation))
        return true;
    if (plan->end - plan->low == bytes)
        lanes &= -lanes;
    uint64_t gaps = 0;
    if (allocation->kind == MEMORY_MANAGED) {
        EACH_LANE_IN(lane, lanes)
            gaps |= may_hold_poison(allocation, plan->row.base + plan->row.offsets[lane], bytes);
        return !gaps;
    }
    struct row_cells cells;
    row_cells_find(&cells, plan, lanes, bytes, 0);
    for (unsigned i = 0; i < cells.count; i++)
        gaps |= cells.words[i] & ~written_word(allocation->written, cells.indices[i]);
    return !gaps;
}

/* Whether every cell between the lanes bears this mark, from this site or a lower one. A small
 * table that all threads use soon does. */
ALWAYS_INLINE bool is_marked_already(const struct marking *marking, enum mark mark,
                                     const struct global_plan *plan) {
    enum { FEW_ENTRIES = 16 };
    const struct touch_map *map = marking->map;
    uint64_t start = map->allocation->address,
             first = ((plan->low - start) >> map->cell_shift) / WORD_CELLS,
             last = ((plan->end - 1 - start) >> map->cell_shift) / WORD_CELLS;
    if (last - first >= FEW_ENTRIES)
        return false;
    for (const struct touched_cells *entry = &map->table[first]; entry <= &map->table[last];
         entry++)
        if (entry->generation != map->generation || ~entry->marks[mark] ||
            marking->site < entry->sites[mark != MARK_READ])
            return false;
    return true;
}

/* Of a store, it comes after keep_lanes() and before store_lanes(). */
ALWAYS_INLINE void mark_row(const struct buffer_use *buffer, const struct global_plan *plan,
                            const struct access_event *event, enum touch touch, lane_mask lanes) {
    struct wave *wave = event->wave;
    if (!plan_may_mark(wave->launch, buffer, touch, plan->bits))
        return;
    struct touch_map *map = buffer->touches;
    struct marking marking = touch_map_begin(map, wave->launch, event->site);
    const enum mark mark = mark_of(touch);
    if (map->sharing == SHARING_OWNERS && touch != TOUCH_ATOMIC)
        marking.clashes =
            touch_owners_mark_lanes(map, wave, event->site, touch, plan, lanes, event->bytes);
    else if (map->sharing == SHARING_SAME_STORES && touch == TOUCH_WRITE)
        same_stores_mark(&marking, plan, event->values, lanes, event->bytes);
    else if (touch == TOUCH_WRITE || !is_marked_already(&marking, mark, plan))
        touch_map_mark_row(&marking, mark, plan, lanes, event->bytes);
    touch_map_end(&marking, mark);
}

ALWAYS_INLINE void keep_lanes(struct launch *launch, const struct global_plan *plan,
                              lane_mask lanes, unsigned bytes) {
    enum { FEW_GRANULES = 8 };
    struct allocation *allocation = plan->row.allocation;
    uint64_t low = plan->low - allocation->address, size = plan->end - plan->low;
    const uint64_t spacing = row_spacing(plan, lanes);
    /* A granule that no lane stores to may be the host's to change. */
    if (size <= GRANULE_BYTES || (spacing && spacing <= GRANULE_BYTES)) {
        undo_before_unlocked_store(launch, allocation, low, size);
        return;
    }
    if (size <= FEW_GRANULES * GRANULE_BYTES && undo_has_kept(launch, allocation, low, size))
        return;
    EACH_LANE_IN(lane, lanes)
        undo_before_unlocked_store(launch, allocation, plan->row.base + plan->row.offsets[lane],
                                   bytes);
}

ALWAYS_INLINE void gather(uint32_t (*restrict rows)[LANES], const uint8_t *restrict from,
                          const uint32_t *restrict offsets, unsigned bytes) {
    EACH_LANE(lane)
        for (unsigned at = 0; at < bytes; at += DWORD_BYTES)
            rows[at / DWORD_BYTES][lane] = part_at(from + offsets[lane] + at, bytes);
}

ALWAYS_INLINE void scatter(uint8_t *restrict to, uint32_t (*restrict rows)[LANES],
                           const uint32_t *restrict offsets, lane_mask lanes, unsigned bytes) {
    EACH_LANE_IN(lane, lanes)
        for (unsigned at = 0; at < bytes; at += DWORD_BYTES)
            memcpy(to + offsets[lane] + at, &rows[at / DWORD_BYTES][lane],
                   LESSER(bytes, DWORD_BYTES));
}

/* The base may lie outside the buffer, so the sum is no pointer until an offset is added. */
static inline uint8_t *bytes_at_base(const struct global_plan *plan) {
    return (uint8_t *)((uintptr_t)plan->row.allocation->bytes + plan->row.base);
}

static inline void load_lanes(const struct global_plan *plan, uint32_t (*rows)[LANES],
                              lane_mask lanes, unsigned bytes) {
    alignas(64) uint32_t all[WIDEST_ACCESS / DWORD_BYTES][LANES];
    uint32_t(*to)[LANES] = lanes == ALL_LANES ? rows : all;
    switch (bytes) {
#define X(size) \
    case size: gather(to, bytes_at_base(plan), plan->row.offsets, size); break;
        EACH_ACCESS_SIZE(X)
#undef X
    }
    for (unsigned dword = 0; to == all && dword * DWORD_BYTES < bytes; dword++)
        lanes_merge(rows[dword], all[dword], lanes);
}

static inline void scatter_lanes(const struct global_plan *plan, uint32_t (*rows)[LANES],
                                 lane_mask lanes, unsigned bytes) {
    switch (bytes) {
#define X(size) \
    case size: scatter(bytes_at_base(plan), rows, plan->row.offsets, lanes, size); break;
        EACH_ACCESS_SIZE(X)
#undef X
    }
}

static inline void store_lanes(const struct global_plan *plan, uint32_t (*rows)[LANES],
                               lane_mask lanes, unsigned bytes) {
    scatter_lanes(plan, rows, lanes, bytes);
    struct written_map *written = plan->row.allocation->written;
    if (written_is_whole(written))
        return;
    struct row_cells cells;
    row_cells_find(&cells, plan, lanes, bytes, 0);
    for (unsigned i = 0; i < cells.count; i++)
        written_mark_word(written, cells.indices[i], cells.words[i]);
}

ALWAYS_INLINE void note_row(struct buffer_use *buffer, const struct global_plan *plan,
                            enum touch touch, lane_mask lanes, unsigned bytes) {
    uint64_t start = buffer->allocation->address;
    buffer_note_use(buffer, touch, bytes, (unsigned)__builtin_popcountll(lanes), plan->low - start,
                    plan->end - start);
}

#endif
