/* Keeping the workers' touch maps, and comparing them. */
#include "simulator/device/touch_map.h"

#include "simulator/device/buffer_use.h"
#include "simulator/device/same_stores.h"
#include "simulator/device/speculation.h"
#include "simulator/device/touch_owners.h"

enum { DWORD_SHIFT = 2 };

static size_t entries_of(const struct touch_map *map) {
    return (map->allocation->size >> map->cell_shift) / WORD_CELLS + 1;
}

static size_t table_bytes(const struct touch_map *map) {
    return entries_of(map) * sizeof *map->table;
}

/* Each of many workers touches only a small part of its table. */
static bool is_sparse(const struct touch_map *map) {
    enum { FEW_WORKERS = 4 };
    return map->allocation->device->options.threads > FEW_WORKERS &&
           table_bytes(map) >= HEAP_WORTH_A_HUGE_PAGE;
}

static void free_map(struct touch_map *map) {
    if (!map)
        return;
    if (map->has_own_table)
        heap_free_table(map->table, table_bytes(map));
    heap_free_table(map->slots, entries_of(map) * sizeof *map->slots);
    ARRAY_FREE(map->touched);
    free(map);
}

/* With no `table`, it gets one of its own. */
static struct touch_map *new_map(struct allocation *allocation, unsigned cell_shift,
                                 struct touched_cells *table) {
    struct touch_map *map = heap_aligned(alignof(struct touch_map), sizeof *map);
    *map = (struct touch_map){.allocation = allocation,
                              .table = table,
                              .cell_shift = cell_shift,
                              .has_own_table = !table};
    if (!table)
        map->table =
            is_sparse(map) ? heap_map_sparse(table_bytes(map)) : heap_table(table_bytes(map));
    return map;
}

static struct touch_map **maps_of(struct allocation *allocation) {
    pthread_mutex_lock(&allocation->device->lock);
    if (!allocation->touch_maps)
        allocation->touch_maps =
            heap_zeroed(allocation->device->options.threads, sizeof(struct touch_map *));
    pthread_mutex_unlock(&allocation->device->lock);
    return allocation->touch_maps;
}

static size_t bytes_for_all_workers(struct allocation *allocation) {
    return allocation->device->options.threads *
           table_bytes(&(struct touch_map){.allocation = allocation, .cell_shift = DWORD_SHIFT});
}

/* The tables lie together, since each would otherwise take a huge page. */
void touch_maps_prefault(struct allocation *allocation, struct prefault *prefault) {
    const struct touch_map usual = {.allocation = allocation, .cell_shift = DWORD_SHIFT};
    size_t bytes = bytes_for_all_workers(allocation);
    if (allocation->touch_maps || is_sparse(&usual) || !prefault_has_room(prefault, bytes))
        return;
    struct touch_map **maps = maps_of(allocation);
    allocation->touch_tables = heap_map(bytes);
    prefault_add(prefault, allocation->touch_tables, bytes);
    for (unsigned i = 0; i < allocation->device->options.threads; i++)
        maps[i] =
            new_map(allocation, DWORD_SHIFT, allocation->touch_tables + i * entries_of(&usual));
}

struct touch_map *touch_map_of(struct worker *worker, struct allocation *allocation) {
    struct launch *launch = worker->launch;
    enum sharing sharing = speculation_on(launch, allocation);
    if (sharing == SHARING_ANY)
        return NULL;
    struct touch_map **map = &maps_of(allocation)[worker - launch->workers];
    unsigned cell_shift = allocation->habits.has_narrow_elements ? 0 : DWORD_SHIFT;
    if (!*map || (*map)->cell_shift != cell_shift) {
        free_map(*map);
        *map = new_map(allocation, cell_shift, NULL);
    }
    if ((*map)->generation != launch->schedule.generation) {
        (*map)->generation = launch->schedule.generation;
        (*map)->touched.count = 0;
        (*map)->sharing = sharing;
        (*map)->stored = (struct stored_value){.varies = sharing != SHARING_SAME_STORES};
    }
    if (sharing == SHARING_OWNERS && !(*map)->slots) {
        (*map)->owners = touch_owners_of(worker);
        (*map)->slots = heap_table(entries_of(*map) * sizeof *(*map)->slots);
    }
    return *map;
}

void touch_maps_free(struct allocation *allocation) {
    for (unsigned i = 0; allocation->touch_maps && i < allocation->device->options.threads; i++)
        free_map(allocation->touch_maps[i]);
    free(allocation->touch_maps);
    heap_unmap(allocation->touch_tables, bytes_for_all_workers(allocation));
    allocation->touch_maps = NULL;
    allocation->touch_tables = NULL;
}

/* Many workers that each touch all of a large buffer would need more than its shadow does. */
static bool is_too_large(const struct touch_map *map, const struct launch *launch) {
    enum { ALWAYS_AFFORDABLE = 256 << 20 };
    return map->touched.count * sizeof *map->table * launch->worker_count >
           ALWAYS_AFFORDABLE + 2 * map->allocation->size;
}

void touch_map_grow(struct touch_map *map, struct launch *launch) {
    if (launch->schedule.parallel && is_too_large(map, launch))
        speculation_fail(launch, map->allocation, LESSON_SHARED);
    map->touched.items = ARRAY_GROW(map->touched.items, map->touched.count, &map->touched.capacity,
                                    sizeof *map->touched.items);
}

void touch_map_fail(const struct touch_map *map, struct launch *launch, enum mark mark,
                    bool only_rewrites) {
    enum lesson lesson = LESSON_OWNERS;
    if (map->sharing == SHARING_OWNERS || mark == MARK_ATOMIC)
        lesson = LESSON_SHARED;
    else if (map->sharing == SHARING_NONE && only_rewrites)
        lesson = LESSON_SAME_STORES;
    speculation_fail(launch, map->allocation, lesson);
}

/* All workers together */

static struct touch_map *used_map(const struct launch *launch, const struct allocation *allocation,
                                  unsigned worker) {
    struct touch_map *map = allocation->touch_maps ? allocation->touch_maps[worker] : NULL;
    return map && map->generation == launch->schedule.generation ? map : NULL;
}

static bool clash(const struct touched_cells *one, const struct touched_cells *other,
                  bool stores_agree) {
    const uint64_t *a = one->marks, *b = other->marks;
    return (a[MARK_WRITE] & (b[MARK_READ] | b[MARK_ATOMIC] | (stores_agree ? 0 : b[MARK_WRITE]))) |
           (a[MARK_READ] & (b[MARK_ATOMIC] | b[MARK_WRITE])) |
           (a[MARK_ATOMIC] & (b[MARK_READ] | b[MARK_WRITE]));
}

static bool maps_clash(const struct touch_map *one, const struct touch_map *other) {
    const bool stores_agree = same_stores_agree(&one->stored, &other->stored);
    ARRAY_EACH(index, other->touched)
        if (one->table[*index].generation == one->generation &&
            clash(&one->table[*index], &other->table[*index], stores_agree))
            return true;
    return false;
}

static void move_marks(struct launch *launch, struct touch_map *to, struct touch_map *from) {
    ARRAY_EACH(index, from->touched) {
        struct touched_cells *entry = touch_map_entry(to, launch, *index);
        const struct touched_cells *more = &from->table[*index];
        for (enum mark mark = 0; mark < MARKS; mark++)
            entry->marks[mark] |= more->marks[mark];
        for (unsigned i = 0; i < 2; i++)
            entry->sites[i] = LESSER(entry->sites[i], more->sites[i]);
    }
    from->touched.count = 0;
}

static bool workers_clash(struct launch *launch, const struct allocation *allocation) {
    struct touch_map *all = NULL;
    for (unsigned worker = 0; worker < launch->worker_count; worker++) {
        struct touch_map *map = used_map(launch, allocation, worker);
        if (map && all && maps_clash(all, map))
            return true;
        if (map && all)
            same_stores_add(&all->stored, &map->stored);
        if (map && all && worker + 1 < launch->worker_count)
            move_marks(launch, all, map);
        all = all ? all : map;
    }
    return all && same_stores_need_shadow(&all->stored);
}

void touch_maps_compare(struct launch *launch) {
    assert(!launch->schedule.parallel);
    size_t count;
    struct buffer_use *buffers = buffers_of(launch, &count);
    for (size_t i = 0; i < count; i++)
        if (buffers[i].store_bytes && workers_clash(launch, buffers[i].allocation))
            speculation_fail(launch, buffers[i].allocation, LESSON_SHARED);
    free(buffers);
}

static int by_index(const void *a, const void *b) {
    uint32_t one = *(const uint32_t *)a, other = *(const uint32_t *)b;
    return (one > other) - (one < other);
}

/* Where much of a stretch is touched, going through it is quicker than sorting. */
static void sort_touched(struct touch_map *map) {
    enum { SORTING_FACTOR = 16 };
    uint64_t low = UINT32_MAX, high = 0;
    ARRAY_EACH(index, map->touched) {
        low = LESSER(low, *index);
        high = GREATER(high, *index);
    }
    if (high - low > SORTING_FACTOR * map->touched.count) {
        qsort(map->touched.items, map->touched.count, sizeof *map->touched.items, by_index);
        return;
    }
    map->touched.count = 0;
    for (uint64_t index = low; index <= high; index++)
        if (map->table[index].generation == map->generation)
            map->touched.items[map->touched.count++] = (uint32_t)index;
}

const struct touch_map *touch_map_of_launch(struct launch *launch, struct allocation *allocation) {
    struct touch_map *all = NULL;
    for (unsigned worker = 0; worker < launch->worker_count; worker++) {
        struct touch_map *map = used_map(launch, allocation, worker);
        if (map && all)
            move_marks(launch, all, map);
        all = all ? all : map;
    }
    if (all && all->touched.count)
        sort_touched(all);
    return all;
}
