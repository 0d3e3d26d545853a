/* Which bytes a launch touched, read back from the race checker's shadow, or from the
 * engine's touch maps where the launch speculated. */
#include "simulator/check/footprint.h"

#include "simulator/check/observers.h"
#include "simulator/check/race.h"
#include "simulator/device/buffer_use.h"
#include "simulator/device/touch_map.h"

/* The ranges found so far, and the one that is still growing. */
struct search {
    ARRAY(struct footprint) found;
    struct launch *launch;
    const struct observer *race;
    struct allocation *allocation;
    const struct granule *shadow;
    struct footprint open;
    stamp open_by;
};

/* The shadow has only a cell's last atomic, which for a lock is the one that gave it back. */
static bool is_tested(const struct search *search) {
    uint64_t low = search->allocation->address + search->open.offset, end = low + search->open.size;
    for (unsigned i = 0; i < search->launch->worker_count; i++) {
        const struct race_worker *worker =
            worker_state_of(search->race, &search->launch->workers[i]);
        for (uint32_t number = 0; number < worker->notes.count; number++) {
            const struct site_notes *notes = &worker->notes.items[number];
            if (notes->low < end && low < notes->end &&
                result_fate(site_numbered(search->launch->device, number)) == FATE_TESTED)
                return true;
        }
    }
    return false;
}

static void close_range(struct search *search) {
    if (!search->open.size)
        return;
    struct site *site = site_numbered(search->allocation->device, stamp_site(search->open_by));
    search->open.place = site_place(site);
    search->open.tested =
        search->open.atomic && (result_fate(site) == FATE_TESTED || is_tested(search));
    ARRAY_PUSH(search->found, search->open);
    search->open.size = 0;
}

static void add_range(struct search *search, stamp who, uint64_t offset, uint64_t size) {
    enum touch touch = stamp_touch(who);
    if (!who)
        return;
    if (search->open.size && search->open.offset + search->open.size == offset &&
        touch == stamp_touch(search->open_by) &&
        (touch != TOUCH_ATOMIC || stamp_site(who) == stamp_site(search->open_by))) {
        search->open.size += size;
        return;
    }
    close_range(search);
    search->open_by = who;
    search->open =
        (struct footprint){.allocation = search->allocation,
                           .offset = offset,
                           .size = size,
                           .written = touch >= TOUCH_ATOMIC,
                           .atomic = touch == TOUCH_ATOMIC || touch == TOUCH_COHERENT_READ};
}

static void search_slot(struct search *search, const struct launch *launch,
                        const struct buffer_use *use, enum slot slot) {
    for (uint64_t base = use->low / GRANULE_BYTES * GRANULE_BYTES; base < use->high;
         base += GRANULE_BYTES) {
        const struct granule *granule = &search->shadow[base / GRANULE_BYTES];
        if (granule->generation != launch->schedule.generation)
            continue;
        if (!granule->expanded)
            add_range(search, granule->spans[slot], base + granule->first[slot],
                      granule->last[slot] - granule->first[slot] + 1u);
        else if (granule->tables[slot])
            for (unsigned byte = 0; byte < GRANULE_BYTES; byte += 1u << granule->cell_shift)
                add_range(search, granule->tables[slot][byte >> granule->cell_shift], base + byte,
                          1u << granule->cell_shift);
    }
    close_range(search);
}

static stamp stamp_at(uint32_t site, enum touch touch) {
    return STAMP_TICK | (stamp)(site >> STAMP_SITE_BITS ? 0 : site) << STAMP_SITE_SHIFT |
           (stamp)touch << STAMP_THREAD_BITS;
}

static void search_marks(struct search *search, const struct touch_map *map, enum mark mark) {
    static const enum touch touches[] = {
        [MARK_READ] = TOUCH_READ, [MARK_ATOMIC] = TOUCH_ATOMIC, [MARK_WRITE] = TOUCH_WRITE};
    ARRAY_EACH(index, map->touched) {
        const struct touched_cells *entry = &map->table[*index];
        stamp who = stamp_at(entry->sites[mark != MARK_READ], touches[mark]);
        for (uint64_t cells = entry->marks[mark]; cells;) {
            uint64_t rest = cells & (cells + (cells & -cells)),
                     first = (uint64_t)*index * WORD_CELLS + (unsigned)__builtin_ctzll(cells);
            add_range(search, who, first << map->cell_shift,
                      (uint64_t)__builtin_popcountll(cells ^ rest) << map->cell_shift);
            cells = rest;
        }
    }
    close_range(search);
}

/* What all workers have noted of a site's atomics. */
static struct site_notes atomics_at(const struct search *search, uint32_t number) {
    struct site_notes all = {.low = UINT64_MAX};
    for (unsigned i = 0; i < search->launch->worker_count; i++) {
        const struct race_worker *worker =
            worker_state_of(search->race, &search->launch->workers[i]);
        if (number >= worker->notes.count || !worker->notes.items[number].end)
            continue;
        all.low = LESSER(all.low, worker->notes.items[number].low);
        all.end = GREATER(all.end, worker->notes.items[number].end);
        all.has_updated |= worker->notes.items[number].has_updated;
    }
    return all;
}

/* A compare-and-swap that has only failed, and on one cell, is a poll. Before a launch's first
 * fence it leaves no stamp. */
static void search_failed_swaps(struct search *search) {
    const struct allocation *allocation = search->allocation;
    for (uint32_t number = 1; number <= search->launch->device->sites.count; number++) {
        struct site_notes all = atomics_at(search, number);
        if (all.end && !all.has_updated && all.end - all.low <= sizeof(uint64_t) &&
            memory_holds(allocation, all.low, all.end - all.low))
            add_range(search, stamp_at(number, TOUCH_COHERENT_READ), all.low - allocation->address,
                      all.end - all.low);
    }
    close_range(search);
}

static void search_buffer(struct search *search, const struct buffer_use *use) {
    search->allocation = use->allocation;
    search->shadow = search->race ? shadow_of(search->race, use->allocation) : NULL;
    const struct touch_map *map = touch_map_of_launch(search->launch, use->allocation);
    for (enum mark mark = MARKS; map && mark-- > 0;)
        search_marks(search, map, mark);
    for (enum slot slot = 0; !map && search->shadow && slot < SLOTS; slot++)
        search_slot(search, search->launch, use, slot);
    if (search->race && search->launch->schedule.communicates)
        search_failed_swaps(search);
}

struct footprint *launch_footprint(struct launch *launch, bool host_visible_only, size_t *count) {
    const struct observer *race = device_find_observer(launch->device, &race_observer);
    struct search search = {.launch = launch, .race = race};
    size_t buffer_count;
    struct buffer_use *buffers = buffers_of(launch, &buffer_count);
    for (size_t i = 0; i < buffer_count; i++)
        if (!host_visible_only || memory_is_host_visible(buffers[i].allocation->kind))
            search_buffer(&search, &buffers[i]);
    free(buffers);
    *count = search.found.count;
    return search.found.items;
}
