/* What one worker has done to each cell of one buffer, in a launch that speculates (speculation.h).
 * A cell is a dword, or a byte in a buffer that has narrower elements.
 *
 * The speculation fails if a cell is touched in two different ways, or is written twice. The next
 * attempt then allows for more (`enum sharing`). Each worker has maps of its own, so marking needs
 * no lock. They are compared when the launch ends. */
#ifndef SIMULATOR_DEVICE_TOUCH_MAP_H
#define SIMULATOR_DEVICE_TOUCH_MAP_H

#include "simulator/device/row_cells.h"
#include "simulator/device/state.h"
#include "simulator/support/prefault.h"

enum mark { MARK_READ, MARK_ATOMIC, MARK_WRITE, MARKS };

ALWAYS_INLINE enum mark mark_of(enum touch touch) {
    return touch == TOUCH_READ ? MARK_READ : touch == TOUCH_WRITE ? MARK_WRITE : MARK_ATOMIC;
}

struct touched_cells {
    uint64_t marks[MARKS]; /* a bit for each cell */
    uint32_t generation;
    uint16_t sites[2]; /* the lowest number among the sites that read, and those that changed */
};

/* What a worker has stored to a buffer: one value, until it `varies`. No `bytes` is nothing. */
struct stored_value {
    uint32_t dwords[WIDEST_ACCESS / DWORD_BYTES];
    unsigned bytes;
    bool varies, has_several_sites;
    uint16_t site; /* of the first store */
};

struct touch_map {
    alignas(64) struct allocation *allocation;
    struct touched_cells *table;
    uint32_t generation;
    unsigned cell_shift;
    bool has_own_table;
    enum sharing sharing;
    ARRAY(uint32_t) touched;    /* the entries of this generation */
    struct stored_value stored; /* with SHARING_SAME_STORES */
    /* With SHARING_OWNERS: the worker's table, and where in it each entry's owners may be. */
    struct owner_table *owners;
    uint16_t *slots;
};

/* NULL if the launch does not speculate on this allocation. It lasts until the attempt ends. */
struct touch_map *touch_map_of(struct worker *worker, struct allocation *allocation);
/* Between launches: makes the maps of a large allocation that has none yet. */
void touch_maps_prefault(struct allocation *allocation, struct prefault *prefault);
void touch_maps_free(struct allocation *allocation);

/* Makes room for one more entry in `touched`. */
void touch_map_grow(struct touch_map *map, struct launch *launch);

/* Starts the entry if it is of an older generation. */
ALWAYS_INLINE struct touched_cells *touch_map_entry(struct touch_map *map, struct launch *launch,
                                                    uint64_t index) {
    struct touched_cells *entry = &map->table[index];
    if (entry->generation == map->generation)
        return entry;
    if (RARELY(map->touched.count == map->touched.capacity))
        touch_map_grow(map, launch);
    map->touched.items[map->touched.count++] = (uint32_t)index;
    *entry =
        (struct touched_cells){.generation = map->generation, .sites = {UINT16_MAX, UINT16_MAX}};
    return entry;
}

/* What marking one access has found. */
struct marking {
    struct touch_map *map;
    struct launch *launch;
    uint16_t site;
    uint64_t clashes;  /* not 0 if a cell had been touched in another way */
    uint64_t rewrites; /* not 0 if a store has met another */
};

ALWAYS_INLINE struct marking touch_map_begin(struct touch_map *map, struct launch *launch,
                                             const struct site *site) {
    return (struct marking){map, launch, (uint16_t)LESSER(site->number, UINT16_MAX), 0, 0};
}

ALWAYS_INLINE void touch_map_add(const struct marking *marking, struct touched_cells *entry,
                                 enum mark mark, uint64_t cells) {
    entry->marks[mark] |= cells;
    if (RARELY(marking->site < entry->sites[mark != MARK_READ]))
        entry->sites[mark != MARK_READ] = marking->site;
}

ALWAYS_INLINE void touch_map_mark_cells(struct marking *marking, enum mark mark, uint64_t index,
                                        uint64_t cells) {
    struct touched_cells *entry = touch_map_entry(marking->map, marking->launch, index);
    for (enum mark other = 0; other < MARKS; other++)
        marking->clashes |= other == mark ? 0 : cells & entry->marks[other];
    marking->rewrites |= mark == MARK_WRITE ? cells & entry->marks[MARK_WRITE] : 0;
    touch_map_add(marking, entry, mark, cells);
}

/* The range is made of whole cells. */
ALWAYS_INLINE void touch_map_mark(struct marking *marking, enum mark mark, uint64_t offset,
                                  uint64_t size) {
    unsigned shift = marking->map->cell_shift;
    uint64_t first = offset >> shift, last = (offset + size - 1) >> shift,
             cells = UINT64_MAX << first % WORD_CELLS;
    for (uint64_t index = first / WORD_CELLS; index < last / WORD_CELLS; index++) {
        touch_map_mark_cells(marking, mark, index, cells);
        cells = UINT64_MAX;
    }
    touch_map_mark_cells(marking, mark, last / WORD_CELLS,
                         cells & UINT64_MAX >> (WORD_CELLS - 1 - last % WORD_CELLS));
}

/* For the plan's row. */
ALWAYS_INLINE void touch_map_mark_row(struct marking *marking, enum mark mark,
                                      const struct global_plan *plan, lane_mask lanes,
                                      unsigned bytes) {
    struct row_cells cells;
    row_cells_find(&cells, plan, lanes, bytes, marking->map->cell_shift);
    marking->rewrites |= mark == MARK_WRITE && cells.overlap;
    for (unsigned i = 0; i < cells.count; i++)
        touch_map_mark_cells(marking, mark, cells.indices[i], cells.words[i]);
}

/* `bits` is an access's size and all its offsets, ORed together. */
static inline bool touch_map_fits(const struct touch_map *map, uint64_t bits) {
    return !(bits & ((1u << map->cell_shift) - 1));
}

/* Fails the speculation, so that the next attempt allows for more. */
void touch_map_fail(const struct touch_map *map, struct launch *launch, enum mark mark,
                    bool only_rewrites);

ALWAYS_INLINE void touch_map_end(const struct marking *marking, enum mark mark) {
    if (RARELY(marking->clashes | marking->rewrites))
        touch_map_fail(marking->map, marking->launch, mark, !marking->clashes);
}

/* Once no block is running: fails the speculation if two workers' marks clash. */
void touch_maps_compare(struct launch *launch);

/* Once the launch has finished: all its marks in the allocation, with `touched` in rising order.
 * NULL if it did not speculate on it. */
const struct touch_map *touch_map_of_launch(struct launch *launch, struct allocation *allocation);

#endif
