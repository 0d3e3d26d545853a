/* The order that fences and atomics give between threads: happens-before, with vector clocks.
 *
 * A fence *releases* what its wavefront has done, what its block did before the last barrier, and
 * what it has heard of. The wavefront's later atomics and stores carry that release into the cells
 * that they write. A wavefront *hears* of it by reading such a cell with an atomic whose result it
 * uses, or with a volatile or atomic load, and *acquires* it at its next fence. A barrier passes
 * all three on to the rest of the block.
 *
 * Until a launch's first fence, every clock is empty. After it, fences and all that the shadow sees
 * of global memory come in the order of their blocks. A block that is still out of turn has no
 * clock. */
#include "simulator/check/race.h"

#include "simulator/device/turn.h"

#include <search.h>

/* What the atomics on one cell have carried there. */
struct signal {
    uint64_t cell;
    struct vector_clock *released;
};

/* Any store may be a flag, and a clock for each cell would cost too much. So the release that a
 * store carried is looked up by the store's stamp, in its wavefront's history. */
struct release {
    stamp since;
    struct vector_clock *released;
};

struct release_history {
    ARRAY(struct release) releases; /* oldest first */
    stamp first_time;
    struct release_history *next;
};

/* An older store is taken to have carried the oldest release that is left, which hides nothing but
 * races. */
enum { LONGEST_HISTORY = 256 };

static unsigned wave_number(const struct race_wave *wave) {
    return wave->wave->first_thread / LANES;
}

static uint64_t block_number(const struct race_wave *wave) {
    return wave->wave->block->number;
}

/* A clock has these keys for each block: one for what the whole block did before a barrier, one for
 * each wavefront, and another for each wavefront that counts only within the block. */

static uint64_t block_key(const struct race_launch *launch, uint64_t block) {
    return block * (1 + 2 * launch->waves_per_block);
}

static uint64_t wave_key(const struct race_launch *launch, uint64_t block, unsigned wave,
                         enum scope scope) {
    return block_key(launch, block) + 1 + (scope == SCOPE_BLOCK) * launch->waves_per_block + wave;
}

static void release_until(struct race_wave *wave, uint64_t key, stamp time) {
    vector_clock_raise(&wave->released, key, time);
}

static bool covers(const struct race_wave *wave, const struct vector_clock *clock, stamp access) {
    const struct race_launch *launch = wave->block->launch;
    uint64_t block = access >> launch->block_shift;
    unsigned by = stamp_thread(access) / LANES;
    return access < vector_clock_at(clock, block_key(launch, block)) ||
           access < vector_clock_at(clock, wave_key(launch, block, by, SCOPE_DEVICE)) ||
           (block == block_number(wave) &&
            access < vector_clock_at(clock, wave_key(launch, block, by, SCOPE_BLOCK)));
}

void race_order_tick(struct race_block *block) {
    if (block->log.count)
        race_log_flush(&block->log);
    /* When the clock has run out, all of the block's accesses count as ordered. */
    if (((block->time + 2 * STAMP_TICK) ^ block->time) >> block->block_shift == 0)
        block->time += STAMP_TICK;
    else
        block->barrier_time = block->time + STAMP_TICK;
}

void race_order_fence(struct race_wave *wave, enum scope scope) {
    struct race_block *block = wave->block;
    struct race_launch *launch = block->launch;
    assert(turn_is_held(wave->wave->worker));
    if (!launch->has_fences) /* other workers may be reading it */
        launch->has_fences = true;
    race_order_tick(block);
    wave->fence_time = GREATER(block->time, block->barrier_time);
    wave->release_is_new = true;
    uint64_t number = block_number(wave);
    vector_clock_join(&wave->released, wave->heard);
    release_until(wave, wave_key(launch, number, wave_number(wave), scope), wave->fence_time);
    if (scope == SCOPE_DEVICE) {
        release_until(wave, block_key(launch, number), block->barrier_time);
        for (unsigned other = 0; wave->heard && other < launch->waves_per_block; other++)
            release_until(
                wave, wave_key(launch, number, other, SCOPE_DEVICE),
                vector_clock_at(wave->heard, wave_key(launch, number, other, SCOPE_BLOCK)));
        vector_clock_assign(&wave->acquired, wave->heard);
    }
    vector_clock_join(&launch->fenced, wave->released);
}

void race_order_barrier(struct race_block *block) {
    struct race_wave **waves = block->waves, *first = waves[0];
    unsigned count = block->launch->waves_per_block;
    for (unsigned i = 1; i < count; i++) {
        first->listened = first->listened ? first->listened : waves[i]->listened;
        vector_clock_join(&first->released, waves[i]->released);
        vector_clock_join(&first->heard, waves[i]->heard);
        vector_clock_join(&first->acquired, waves[i]->acquired);
    }
    first->listened_since_barrier = false;
    first->release_is_new = first->released != NULL;
    for (unsigned i = 1; i < count; i++) {
        waves[i]->listened = first->listened;
        waves[i]->listened_since_barrier = false;
        waves[i]->release_is_new = first->release_is_new;
        vector_clock_assign(&waves[i]->released, first->released);
        vector_clock_assign(&waves[i]->heard, first->heard);
        vector_clock_assign(&waves[i]->acquired, first->acquired);
    }
}

void race_order_reach_grid_barrier(struct race_wave *wave) {
    struct race_launch *launch = wave->block->launch;
    race_order_fence(wave, SCOPE_DEVICE);
    vector_clock_join(&launch->grid_arrived, wave->released);
    if (++launch->grid_arrivals % launch->blocks == 0)
        vector_clock_assign(&launch->grid_passed, launch->grid_arrived);
}

void race_order_leave_grid_barrier(struct race_wave *wave) {
    vector_clock_join(&wave->heard, wave->block->launch->grid_passed);
    vector_clock_assign(&wave->acquired, wave->heard);
}

/* Stores */

static size_t histories_bytes(const struct race_launch *launch) {
    return launch->blocks * launch->waves_per_block * sizeof *launch->histories;
}

static void forget_releases(struct release_history *history, size_t count) {
    struct release *items = history->releases.items;
    for (size_t i = 0; i < count; i++)
        vector_clock_assign(&items[i].released, NULL);
    history->releases.count -= count;
    memmove(items, items + count, history->releases.count * sizeof *items);
}

void race_order_before_store(struct race_wave *wave) {
    struct race_launch *launch = wave->block->launch;
    wave->release_is_new = false;
    if (!launch->histories)
        launch->histories = heap_map_sparse(histories_bytes(launch));
    struct release_history **place =
        &launch->histories[block_number(wave) * launch->waves_per_block + wave_number(wave)];
    if (!*place) {
        *place = HEAP_NEW(struct release_history);
        **place =
            (struct release_history){.first_time = wave->block->time, .next = launch->last_history};
        launch->last_history = *place;
    }
    struct release_history *history = *place;
    size_t count = history->releases.count;
    if (count && history->releases.items[count - 1].released == wave->released)
        return;
    if (count == LONGEST_HISTORY)
        forget_releases(history, LONGEST_HISTORY / 2);
    struct release *release =
        ARRAY_PUSH(history->releases, (struct release){wave->block->time, NULL});
    vector_clock_assign(&release->released, wave->released);
}

/* NULL if no fence came before the store. */
static struct vector_clock *carried_by(const struct race_launch *launch, stamp store) {
    const struct release_history *history =
        launch->histories && store
            ? launch->histories[(store >> launch->block_shift) * launch->waves_per_block +
                                stamp_thread(store) / LANES]
            : NULL;
    if (!history || store < history->first_time)
        return NULL;
    size_t index = history->releases.count - 1;
    while (index > 0 && store < history->releases.items[index].since)
        index--;
    return history->releases.items[index].released;
}

/* Atomics and coherent reads */

static int compare_signals(const void *a, const void *b) {
    const struct signal *one = a, *other = b;
    return (one->cell > other->cell) - (one->cell < other->cell);
}

/* The lanes of an instruction mostly make the same join, so the last one is kept. */
static void join(struct last_join *last, struct vector_clock **clock, struct vector_clock *other) {
    if (!other || *clock == other || (*clock == last->result && other == last->other))
        return;
    if (*clock != last->before || other != last->other) {
        vector_clock_assign(&last->before, *clock);
        vector_clock_assign(&last->other, other);
        vector_clock_assign(&last->result, *clock);
        vector_clock_join(&last->result, other);
    }
    vector_clock_assign(clock, last->result);
}

static uint64_t cell_number(const struct race_access *access, uint64_t offset) {
    const uint64_t in_shared = UINT64_C(1) << 63;
    uint64_t base = access->allocation ? access->allocation->address
                                       : in_shared | block_number(access->by) * GPU_LARGEST_SHARED;
    return (base + offset) & ~(uint64_t)(DWORD_BYTES - 1);
}

void race_order_meet(const struct race_access *access, uint64_t offset, stamp writer) {
    struct race_wave *wave = access->by;
    struct race_launch *launch = wave->block->launch;
    if (!turn_is_held(wave->wave->worker))
        return;
    struct signal wanted = {cell_number(access, offset), NULL},
                  **found = tfind(&wanted, &launch->signals, compare_signals);
    struct vector_clock *stored = carried_by(launch, writer);
    bool is_atomic = access->touch == TOUCH_ATOMIC;
    if ((found || stored) && race_listens(wave->wave->launch, access->site)) {
        join(&launch->last_joins[JOIN_STORED], &wave->heard, stored);
        join(&launch->last_joins[JOIN_HEARD], &wave->heard, found ? (*found)->released : NULL);
    }
    if (!is_atomic || !(wave->released || wave->heard))
        return;
    if (!found) {
        struct signal *signal = HEAP_NEW(struct signal);
        *signal = wanted;
        found = tsearch(signal, &launch->signals, compare_signals);
    }
    /* What has reached this wavefront has reached the device, and needs no second fence. */
    join(&launch->last_joins[JOIN_PASSED_ON], &(*found)->released, wave->heard);
    join(&launch->last_joins[JOIN_RELEASED], &(*found)->released, wave->released);
}

/* Questions */

enum ordering race_order_of(const struct race_wave *wave, stamp earlier, enum touch now) {
    const struct race_launch *launch = wave->block->launch;
    bool same_block = earlier >> launch->block_shift == block_number(wave);
    /* In optimised code a block's fence cannot be told from any other wait. */
    if (same_block && wave->listened && !wave->wave->launch->strict && now != TOUCH_ATOMIC &&
        stamp_touch(earlier) != TOUCH_ATOMIC)
        return ORDERED;
    if (same_block && stamp_thread(earlier) / LANES == wave_number(wave) &&
        earlier < wave->fence_time)
        return ORDERED;
    if (!wave->heard || !covers(wave, wave->heard, earlier))
        return UNORDERED;
    /* Only a plain read can be served by the cache, which a block's threads share. */
    bool may_be_stale = now == TOUCH_READ && !same_block && wave->acquired != wave->heard;
    return may_be_stale && !covers(wave, wave->acquired, earlier) ? ORDERED_BUT_STALE : ORDERED;
}

bool race_order_follows_fence(const struct race_wave *wave, stamp store) {
    return turn_is_held(wave->wave->worker) && carried_by(wave->block->launch, store);
}

bool race_order_was_fenced(const struct race_wave *wave, stamp earlier) {
    return turn_is_held(wave->wave->worker) && covers(wave, wave->block->launch->fenced, earlier);
}

/* Endings */

void race_order_end_block(struct race_block *block) {
    for (unsigned i = 0; i < block->launch->waves_per_block; i++) {
        vector_clock_assign(&block->waves[i]->released, NULL);
        vector_clock_assign(&block->waves[i]->heard, NULL);
        vector_clock_assign(&block->waves[i]->acquired, NULL);
    }
}

static void free_signal(void *node) {
    struct signal *signal = node;
    vector_clock_assign(&signal->released, NULL);
    free(signal);
}

void race_order_end_launch(struct race_launch *launch) {
    tdestroy(launch->signals, free_signal);
    for (struct release_history *history; (history = launch->last_history); free(history)) {
        launch->last_history = history->next;
        forget_releases(history, history->releases.count);
        ARRAY_FREE(history->releases);
    }
    heap_unmap(launch->histories, histories_bytes(launch));
    for (struct last_join *last = launch->last_joins; last < launch->last_joins + JOINS; last++) {
        vector_clock_assign(&last->before, NULL);
        vector_clock_assign(&last->other, NULL);
        vector_clock_assign(&last->result, NULL);
    }
    vector_clock_assign(&launch->fenced, NULL);
    vector_clock_assign(&launch->grid_arrived, NULL);
    vector_clock_assign(&launch->grid_passed, NULL);
}
