/* What the quick way and the full way to global memory share. Each makes a plan (observer.h) before
 * any data moves, since a result may overwrite the registers that hold the addresses. */
#ifndef SIMULATOR_DEVICE_GLOBAL_PLAN_H
#define SIMULATOR_DEVICE_GLOBAL_PLAN_H

#include "simulator/device/access.h"
#include "simulator/device/buffer_use.h"
#include "simulator/device/headway.h"
#include "simulator/device/region.h"
#include "simulator/device/speculation.h"
#include "simulator/device/touch_owners.h"
#include "simulator/device/undo.h"
#include "simulator/device/written.h"

/* Whether marks can tell all that matters about such an access. If not, the speculation fails.
 * `bits` is its size and all its offsets, ORed together. */
ALWAYS_INLINE bool plan_may_mark(struct launch *launch, const struct buffer_use *buffer,
                                 enum touch touch, uint64_t bits) {
    bool may_order = touch == TOUCH_COHERENT_READ;
    if (USUALLY(!may_order && touch_map_fits(buffer->touches, bits)))
        return true;
    speculation_fail(launch, buffer->allocation, may_order ? LESSON_SHARED : LESSON_NARROW);
    return false;
}

/* For a run that the plan may mark. */
ALWAYS_INLINE void plan_mark_run(struct touch_map *map, struct wave *wave, const struct site *site,
                                 enum touch touch, const struct global_run *part, unsigned bytes) {
    struct marking marking = touch_map_begin(map, wave->launch, site);
    if (map->sharing == SHARING_OWNERS && touch != TOUCH_ATOMIC)
        marking.clashes = touch_owners_mark_run(map, wave, site, touch, part, bytes);
    else
        touch_map_mark(&marking, mark_of(touch), (uint64_t)part->offset,
                       run_bytes(part->run, bytes));
    touch_map_end(&marking, mark_of(touch));
}

/* Moves the data of one run, and keeps what it overwrites. `full` is NULL on the quick way, where
 * no value is undefined and all that is read was written. Returns whether it has filled in
 * `previous`.
 */
ALWAYS_INLINE bool plan_move_run(struct wave *wave, const struct global_run *part, enum touch touch,
                                 unsigned bytes, uint32_t (*rows)[LANES], uint8_t *previous,
                                 struct access *full) {
    struct launch *launch = wave->launch;
    struct allocation *allocation = part->allocation;
    struct buffer_use *buffer = &wave->worker->buffers.items[part->buffer];
    struct run run = part->run;
    uint64_t offset = (uint64_t)part->offset, size = run_bytes(run, bytes);
    bool overwrites = false;
    buffer_note_use(buffer, touch, bytes, run.count, offset, offset + size);
    if (touch >= TOUCH_ATOMIC && buffer->touches)
        undo_before_unlocked_store(launch, allocation, offset, size);
    else if (touch >= TOUCH_ATOMIC && launch->checks)
        overwrites = undo_before_store(launch, allocation, offset, size) && touch == TOUCH_WRITE;
    if (overwrites && previous)
        run_copy(run, bytes, previous + run.lane * bytes, allocation->bytes + offset);
    if (full) {
        struct region region = {allocation->bytes, allocation->written, allocation};
        region_access(&region, full, run, offset);
    } else if (touch == TOUCH_WRITE) {
        run_write(run, bytes, rows, allocation->bytes + offset);
        written_mark(allocation->written, offset, size);
    } else {
        run_read(run, bytes, rows, allocation->bytes + offset);
    }
    return overwrites;
}

/* The data has moved. The event comes with its wavefront, site, touch and values. */
ALWAYS_INLINE void plan_finish(struct global_plan *plan, struct access_event *event) {
    struct wave *wave = event->wave;
    wave->history.effects +=
        event->lanes && (event->touch == TOUCH_READ || event->touch == TOUCH_WRITE);
    event->global = plan;
    if (RARELY(wave->block->headway.is_watched))
        headway_note(event);
    notify_sited_access(GLOBAL_MEMORY, event);
}

/* Moves the data of the listed runs, and tells the observers. `count` is the plan's, given apart so
 * that the loop disappears where it is a constant. */
ALWAYS_INLINE void plan_carry_out(struct global_plan *plan, unsigned count,
                                  struct access_event *event, struct access *full) {
    struct wave *wave = event->wave;
    const enum touch touch = event->touch;
    const unsigned bytes = event->bytes;
    const lane_mask outside = full ? event->outside : 0;
    bool locks = touch >= TOUCH_ATOMIC && !plan->is_apart && wave->launch->checks &&
                 wave->launch->schedule.parallel;
    struct granule_locks held;
    if (locks)
        granule_locks_take(&held, wave->worker, plan->runs, count, outside, bytes);
    uint8_t previous[LANES * WIDEST_ACCESS];
    event->previous = previous;
    for (const struct global_run *part = plan->runs; part < plan->runs + count; part++)
        if (!(outside >> part->run.lane & 1) &&
            plan_move_run(wave, part, touch, bytes, event->values, previous, full))
            event->overwrote |= run_lanes(part->run);
    event->updated = full ? full->updated & event->lanes : 0;
    plan_finish(plan, event);
    event->previous = NULL;
    if (locks)
        granule_locks_drop(&held);
}

/* What the host stores while a kernel waits for it would be lost if the launch were undone. */
static inline bool access_may_await_host(const struct access *access,
                                         const struct allocation *allocation) {
    return memory_is_host_visible(allocation->kind) &&
           (access->touch == TOUCH_COHERENT_READ ||
            (access->touch == TOUCH_ATOMIC && !access->is_unused)) &&
           !access_is_swap_of_addition(access);
}

/* Before these lanes store to the allocation. */
static inline void plan_note_leftovers(struct allocation *allocation, const struct access *access,
                                       lane_mask lanes) {
    if (access->tainted && !allocation->leftovers && taint_whole(&access->taints[0]) & lanes)
        allocation->leftovers = access->taints[0].site;
}

/* The quick way for an atomic of the full way, or for the read that begins its loop of swaps.
 * False, with nothing changed, unless all lanes lie in one buffer that the launch speculates on,
 * and their cells have been written. */
bool global_memory_try_atomic(struct access *access, lane_mask lanes);
/* Likewise for a plain load, or a store of undefined bytes, whatever has been written. */
bool global_memory_try_unwritten(struct access *access, lane_mask lanes);

#endif
