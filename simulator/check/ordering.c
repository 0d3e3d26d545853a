/* The ordering that fences and atomics give between threads.
 *
 * A fence releases what its wavefront has done, and what its block did before the last barrier. An
 * atomic or coherent read acquires everything released so far. Which flag or lock was used is not
 * followed, so this never denies an ordering that exists, but it can grant one that does not. */
#include "simulator/check/race.h"

#include "simulator/device/block.h"

void race_release(struct wave *wave, enum scope scope) {
    struct launch *launch = wave->launch;
    struct block *block = wave->block;
    wave->history.fenced = true;
    if (!launch->checks)
        return;
    block_tick(block, launch);
    if (!launch->last_release)
        launch->last_release = heap_map_sparse(launch->blocks * sizeof *launch->last_release);
    LIST_ADD(launch->releases, (struct release){.time = ++launch->time,
                                                .wave_time = block->time,
                                                .block_time = block->barrier_time,
                                                .previous = launch->last_release[block->number],
                                                .wave = (uint16_t)(wave->first_thread / LANES),
                                                .scope = scope});
    launch->last_release[block->number] = (uint32_t)launch->releases.count;
}

void race_acquire(struct wave *wave) {
    wave->history.acquired = wave->launch->time;
}

static const struct release *release_numbered(const struct launch *launch, uint32_t number) {
    return number ? &launch->releases.items[number - 1] : NULL;
}

static const struct release *last_release_of(const struct launch *launch, cell access) {
    return launch->last_release
               ? release_numbered(launch, launch->last_release[access >> launch->block_shift])
               : NULL;
}

static bool was_released(const struct wave *wave, cell earlier, bool same_block) {
    const struct launch *launch = wave->launch;
    for (const struct release *release = last_release_of(launch, earlier);
         release && earlier < release->wave_time;
         release = release_numbered(launch, release->previous)) {
        bool covers =
            release->wave == cell_thread(earlier) / LANES || earlier < release->block_time;
        bool is_own = same_block && release->wave == wave->first_thread / LANES;
        if (covers && (is_own || release->time <= wave->history.acquired) &&
            (same_block || release->scope == SCOPE_DEVICE))
            return true;
    }
    return false;
}

static bool followed_a_fence(const struct launch *launch, cell access) {
    const struct release *release = last_release_of(launch, access);
    while (release && access < release->wave_time)
        release = release_numbered(launch, release->previous);
    return release != NULL;
}

bool race_is_synchronised(const struct wave *wave, cell earlier, enum touch now) {
    const struct launch *launch = wave->launch;
    enum touch before = cell_touch(earlier);
    bool same_block = earlier >> launch->block_shift == wave->block->number;
    /* A store after a fence that others read atomically or as volatile is a flag. */
    if (now == TOUCH_WRITE && (before == TOUCH_COHERENT_READ || before == TOUCH_ATOMIC) &&
        wave->history.fenced)
        return true;
    if (before == TOUCH_WRITE && (now == TOUCH_COHERENT_READ || now == TOUCH_ATOMIC) &&
        followed_a_fence(launch, earlier))
        return true;
    if (!wave->history.acquired)
        return same_block && was_released(wave, earlier, same_block);
    /* The last block to arrive may read the counter, and reset it. */
    if (before == TOUCH_ATOMIC && (now == TOUCH_WRITE || followed_a_fence(launch, earlier)))
        return true;
    /* In optimised code a block's fence cannot be told from any other wait. */
    if (same_block && !launch->strict && now != TOUCH_ATOMIC && before != TOUCH_ATOMIC)
        return true;
    return was_released(wave, earlier, same_block);
}
