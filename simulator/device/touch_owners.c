/* Following which thread of the running block owns each cell. */
#include "simulator/device/touch_owners.h"

static_assert((int)WORD_CELLS == LANES, "the owners of an entry's cells are handled as a row");

/* For one entry of a touch map. */
struct owned_cells {
    const struct touched_cells *entry;
    uint64_t read_by_others, written_by_others; /* by other blocks */
    /* The rest is about what this block has done since it passed so many barriers. */
    uint64_t barriers, touched, written, read_by_many;
    alignas(64) uint32_t threads[WORD_CELLS];
};

/* A touch map's `slots` number them. Once the block has taken all, the oldest is taken again. */
enum { SLOTS_OF_OWNERS = UINT16_MAX + 1 };

struct owner_table {
    uint32_t generation;
    uint64_t block, taken;
    struct owned_cells slots[SLOTS_OF_OWNERS];
};

struct owner_table *touch_owners_of(const struct worker *worker) {
    struct device *device = worker->launch->device;
    pthread_mutex_lock(&device->lock);
    if (!device->owner_tables)
        device->owner_tables = heap_zeroed(device->options.threads, sizeof(struct owner_table *));
    pthread_mutex_unlock(&device->lock);
    struct owner_table **table = &device->owner_tables[worker - worker->launch->workers];
    if (*table)
        return *table;
    /* Most blocks need only its first few pages. */
    *table = heap_map_sparse(sizeof **table);
    size_t rest = sizeof **table - HEAP_HUGE_PAGE;
    heap_use_huge_pages((uint8_t *)*table + HEAP_HUGE_PAGE, rest, rest);
    return *table;
}

void touch_owners_free(struct device *device) {
    for (unsigned i = 0; device->owner_tables && i < device->options.threads; i++)
        heap_unmap(device->owner_tables[i], sizeof **device->owner_tables);
    free(device->owner_tables);
}

/* One load or store. */
struct claim {
    struct marking marking;
    enum touch touch;
    uint64_t barriers;
    uint32_t first_thread;
};

ALWAYS_INLINE struct claim begin_claim(struct touch_map *map, const struct wave *wave,
                                       const struct site *site, enum touch touch) {
    struct owner_table *table = map->owners;
    if (table->generation != map->generation || table->block != wave->block->number) {
        table->generation = map->generation;
        table->block = wave->block->number;
        table->taken = 0;
    }
    return (struct claim){touch_map_begin(map, wave->launch, site), touch, wave->block->barriers,
                          wave->first_thread};
}

/* Marks the cells of one entry, and checks them against other blocks and against atomics. */
ALWAYS_INLINE struct owned_cells *mark_for_block(struct claim *claim, uint64_t index,
                                                 uint64_t cells) {
    struct touch_map *map = claim->marking.map;
    struct owner_table *table = map->owners;
    struct touched_cells *entry = touch_map_entry(map, claim->marking.launch, index);
    struct owned_cells *owned = &table->slots[map->slots[index]];
    bool is_new = map->slots[index] >= table->taken || owned->entry != entry;
    if (is_new) {
        map->slots[index] = (uint16_t)table->taken++;
        owned = &table->slots[map->slots[index]];
        owned->entry = entry;
        owned->read_by_others = entry->marks[MARK_READ];
        owned->written_by_others = entry->marks[MARK_WRITE];
    }
    if (is_new || owned->barriers != claim->barriers) {
        owned->barriers = claim->barriers;
        owned->touched = owned->written = owned->read_by_many = 0;
    }
    claim->marking.clashes |= cells & (entry->marks[MARK_ATOMIC] | owned->written_by_others |
                                       (claim->touch == TOUCH_WRITE ? owned->read_by_others : 0));
    touch_map_add(&claim->marking, entry, claim->touch == TOUCH_WRITE ? MARK_WRITE : MARK_READ,
                  cells);
    return owned;
}

/* In the cells that `differ`, `threads` has named another thread than the one that comes now. */
ALWAYS_INLINE void mark_for_threads(struct claim *claim, struct owned_cells *owned, uint64_t cells,
                                    uint64_t differ) {
    uint64_t foreign = cells & owned->touched & (differ | owned->read_by_many);
    owned->touched |= cells;
    if (claim->touch == TOUCH_WRITE) {
        claim->marking.clashes |= foreign;
        owned->written |= cells;
    } else {
        claim->marking.clashes |= foreign & owned->written;
        owned->read_by_many |= foreign;
    }
}

/* One lane's `size` cells, which may lie in two entries. */
ALWAYS_INLINE void claim_element(struct claim *claim, uint64_t cell, unsigned size, unsigned lane) {
    const uint32_t thread = claim->first_thread + lane;
    for (unsigned count; size > 0; size -= count, cell += count) {
        const unsigned first = cell % WORD_CELLS;
        count = LESSER(size, WORD_CELLS - first);
        uint64_t cells = row_cells_word(first, count), differ = 0;
        struct owned_cells *owned = mark_for_block(claim, cell / WORD_CELLS, cells);
#pragma GCC unroll 1
        for (unsigned at = first; at < first + count; at++) {
            differ |= (uint64_t)(owned->threads[at] != thread) << at;
            owned->threads[at] = thread;
        }
        mark_for_threads(claim, owned, cells, differ);
    }
}

/* Elements that lie evenly apart. The lowest begins at the cell `first`, and is that of `lane`. */
struct spacing {
    uint64_t first;
    unsigned lane;
    int lane_step;
    uint32_t reciprocal; /* of the cells from one to the next */
};

/* It makes the quotients exact, for a wavefront's elements up to WIDEST_SPACING apart. */
enum { RECIPROCAL_SHIFT = 20, WIDEST_SPACING = WORD_CELLS / 2 };

ALWAYS_INLINE void claim_spaced(struct claim *claim, const struct spacing *spacing, uint64_t index,
                                uint64_t cells) {
    struct owned_cells *owned = mark_for_block(claim, index, cells);
    const uint32_t start = (uint32_t)(index * WORD_CELLS - spacing->first) * spacing->reciprocal,
                   thread = claim->first_thread + spacing->lane,
                   step = (uint32_t)spacing->lane_step;
    alignas(64) uint32_t threads[WORD_CELLS], same[WORD_CELLS];
    EACH_LANE(cell)
        threads[cell] = thread + step * ((start + cell * spacing->reciprocal) >> RECIPROCAL_SHIFT);
    uint64_t differ = 0;
    if (cells & owned->touched) {
        EACH_LANE(cell)
            same[cell] = -(uint32_t)(threads[cell] == owned->threads[cell]);
        differ = ~lanes_to_mask(same);
    }
    if (!owned->touched)
        lanes_copy((uint8_t *)owned->threads, (const uint8_t *)threads, sizeof threads);
    else if (cells & ~owned->touched)
        lanes_merge(owned->threads, threads, cells);
    mark_for_threads(claim, owned, cells, differ);
}

bool touch_owners_mark_run(struct touch_map *map, const struct wave *wave, const struct site *site,
                           enum touch touch, const struct global_run *part, unsigned bytes) {
    struct claim claim = begin_claim(map, wave, site, touch);
    const struct run run = part->run;
    const uint64_t first = (uint64_t)part->offset >> map->cell_shift;
    const unsigned size = bytes >> map->cell_shift;
    /* Of lanes that all read one element, two are enough. */
    if (run.count == 1 || run.uniform) {
        for (unsigned reader = 0; reader <= run.uniform; reader++)
            claim_element(&claim, first, size, run.lane + reader);
        return claim.marking.clashes;
    }
    const struct spacing spacing = {first, run.lane, 1,
                                    1u << (RECIPROCAL_SHIFT - __builtin_ctz(size))};
    for (uint64_t cell = first, end = first + run.count * size, count; cell < end; cell += count) {
        count = LESSER(end - cell, WORD_CELLS - cell % WORD_CELLS);
        claim_spaced(&claim, &spacing, cell / WORD_CELLS,
                     row_cells_word(cell % WORD_CELLS, (unsigned)count));
    }
    return claim.marking.clashes;
}

bool touch_owners_mark_lanes(struct touch_map *map, const struct wave *wave,
                             const struct site *site, enum touch touch,
                             const struct global_plan *plan, lane_mask lanes, unsigned bytes) {
    struct claim claim = begin_claim(map, wave, site, touch);
    const unsigned shift = map->cell_shift, size = bytes >> shift;
    const uint64_t base = plan->row.base, stride = (uint64_t)labs(plan->row.stride) >> shift;
    if (stride >= size && stride <= WIDEST_SPACING &&
        touch_map_fits(map, (uint64_t)plan->row.stride)) {
        const bool rises = plan->row.stride > 0;
        const unsigned lowest =
            (unsigned)(rises ? __builtin_ctzll(lanes) : LANES - 1 - __builtin_clzll(lanes));
        const struct spacing spacing = {(base + plan->row.offsets[lowest]) >> shift, lowest,
                                        rises ? 1 : -1,
                                        (1u << RECIPROCAL_SHIFT) / (uint32_t)stride + 1};
        struct row_cells cells;
        row_cells_find(&cells, plan, lanes, bytes, shift);
        for (unsigned i = 0; i < cells.count; i++)
            claim_spaced(&claim, &spacing, cells.indices[i], cells.words[i]);
    } else if (size == 1) {
        EACH_LANE_IN(lane, lanes)
            claim_element(&claim, (base + plan->row.offsets[lane]) >> shift, 1, (unsigned)lane);
    } else {
        EACH_LANE_IN(lane, lanes)
            claim_element(&claim, (base + plan->row.offsets[lane]) >> shift, size, (unsigned)lane);
    }
    return claim.marking.clashes;
}
