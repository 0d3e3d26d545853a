/* Blocks run one at a time and in order, which makes every result repeatable. Once the first ones
 * have shown no mistake and no need for that, the rest run on all cores, until one of them does
 * need it. If their order then shows in a finding, the launch is undone and run again in order. A
 * block that waits for another stays resident while the next ones start, as on the hardware. */
#include "simulator/device/scheduler.h"

#include "simulator/device/block.h"
#include "simulator/device/headway.h"
#include "simulator/device/hostcall.h"
#include "simulator/device/livelock.h"
#include "simulator/device/priority.h"
#include "simulator/device/speculation.h"
#include "simulator/device/touch_map.h"
#include "simulator/device/turn.h"
#include "simulator/device/undo.h"
#include "simulator/loader/occupancy.h"
#include "simulator/support/team.h"

#include <pthread.h>

/* Starting a thread costs about as much as this much work. */
enum { THREAD_WORK = 20000 };
/* Of mere waiting. The host gets many chances before a watch can end in a hang. */
enum { WORK_BEFORE_PAUSE = 2000000, WATCHED_WORK_BEFORE_PAUSE = 100000 };
/* To judge the launch by, and to share out. */
enum { LEAST_BLOCKS = 2 };

/* The blocks that the workers share out among themselves. */
struct block_pool {
    struct launch *launch;
    _Atomic uint64_t next;
    uint64_t first, end, largest_share;
    pthread_mutex_t lock;
};

static bool must_run_in_order(const struct launch *launch) {
    return launch->schedule.ran_ahead &&
           atomic_load_explicit(&launch->schedule.order_shows, memory_order_relaxed) &&
           launch->schedule.undoable;
}

static bool may_go_on(const struct launch *launch) {
    return !must_run_in_order(launch) &&
           !atomic_load_explicit(&launch->schedule.needs_order, memory_order_relaxed) &&
           !schedule_is_stopped(&launch->schedule);
}

/* Shares shrink towards the end, so that all workers finish together. */
static struct block_range claim(struct block_pool *pool) {
    uint64_t first = pool->next, size;
    do {
        size = (pool->end - first + 2 * pool->launch->worker_count - 1) /
               (2 * pool->launch->worker_count);
        size = size < pool->largest_share ? size : pool->largest_share;
    } while (!atomic_compare_exchange_weak(&pool->next, &first, first + size));
    return (struct block_range){first, first + size, NULL};
}

/* Where the cores have other work too, workers that take turns mostly sleep. */
static bool turns_are_slow(const struct block_pool *pool) {
    enum { FEW_SLEEPS = 64, SHARES_FOR_A_SLEEP = 4 };
    return pool->launch->schedule.sleeps >
           FEW_SLEEPS + (pool->next - pool->first) / pool->largest_share / SHARES_FOR_A_SLEEP;
}

/* Returns the blocks that are left of it. */
static struct block_range run_share(struct worker *worker, struct block *block,
                                    struct block_range range) {
    struct launch *launch = worker->launch;
    struct block_schedule *schedule = &launch->schedule;
    worker->share = range.first;
    for (; range.first < range.end && may_go_on(launch); range.first++) {
        block_start(block, launch, range.first);
        if (block_run(block, worker, (struct turn_length){BLOCK_TURN, BLOCK_TURN, 0}) !=
            BLOCK_DONE) {
            range.begun = block;
            break;
        }
    }
    schedule->blocks_done += range.first - worker->share;
    if (schedule->takes_turns && range.first == range.end && turn_take(worker))
        turn_pass(worker, range.end);
    else if (schedule->takes_turns)
        schedule->order_shows = true;
    if (range.begun)
        schedule->needs_order = true;
    return range;
}

static void run_shares(void *context, unsigned member) {
    struct block_pool *pool = context;
    struct launch *launch = pool->launch;
    struct block *block = block_take(launch->device);
    struct block_range range = {0};
    while (may_go_on(launch) && !(pool->largest_share == 1 && turns_are_slow(pool))) {
        range = claim(pool);
        if (range.first == range.end)
            break;
        range = run_share(&launch->workers[member], block, range);
    }
    turn_wake_all(launch);
    if (!range.begun)
        block_give_back(launch->device, block);
    pthread_mutex_lock(&pool->lock);
    if (range.first < range.end)
        ARRAY_PUSH(launch->schedule.unstarted, range);
    pthread_mutex_unlock(&pool->lock);
}

static int later_first(const void *a, const void *b) {
    const struct block_range *one = a, *other = b;
    return (one->first < other->first) - (one->first > other->first);
}

/* A block that needs its atomics' results holds up the rest of its share. Others fill a log, which
 * should stay in the core's own cache. */
static uint64_t largest_share(const struct launch *launch, uint64_t blocks) {
    enum { LEAST_SHARES = 16, ATOMICS_IN_A_SHARE = 256 };
    uint64_t most = blocks / LEAST_SHARES + 1, atomics = launch->workers[0].atomics;
    if (launch->schedule.work_in_turn)
        return 1;
    return atomics ? LESSER(most, ATOMICS_IN_A_SHARE * launch->schedule.blocks_done / atomics + 1)
                   : most;
}

static void run_on_all_cores(struct launch *launch) {
    assert(launch->schedule.unstarted.count == 1 && !launch->schedule.resident.count);
    struct block_range all = launch->schedule.unstarted.items[--launch->schedule.unstarted.count];
    struct block_pool pool = {launch,
                              all.first,
                              all.first,
                              all.end,
                              largest_share(launch, all.end - all.first),
                              PTHREAD_MUTEX_INITIALIZER};
    launch->schedule.takes_turns = launch->workers[0].atomics || launch->schedule.has_fences;
    launch->schedule.turn = all.first;
    launch->schedule.parallel = launch->schedule.ran_ahead = true;
    uint64_t blocks = all.end - all.first;
    team_run(blocks < launch->worker_count ? (unsigned)blocks : launch->worker_count, run_shares,
             &pool);
    launch->schedule.parallel = false;
    launch->schedule.needs_order = true;
    if (pool.next < pool.end)
        ARRAY_PUSH(launch->schedule.unstarted, (struct block_range){pool.next, pool.end, NULL});
    qsort(launch->schedule.unstarted.items, launch->schedule.unstarted.count,
          sizeof *launch->schedule.unstarted.items, later_first);
    /* The blocks that are left may halt the launch short of those that have run. */
    for (unsigned i = 0; i < launch->worker_count && launch->schedule.unstarted.count; i++)
        if (launch->workers[i].incidents.count)
            launch->schedule.order_shows = true;
}

static bool is_worth_all_cores(const struct launch *launch) {
    const struct worker *worker = &launch->workers[0];
    uint64_t done = launch->schedule.blocks_done, left = launch->blocks - done;
    return launch->worker_count > 1 && !launch->schedule.needs_order &&
           launch->schedule.messages == launch->messages_printed &&
           2 * launch->schedule.work_in_turn < worker->work && !launch->schedule.resident.count &&
           !worker->incidents.count && done >= LEAST_BLOCKS && left >= LEAST_BLOCKS &&
           worker->work >= THREAD_WORK &&
           (double)worker->work / (double)done * (double)left >= 4 * THREAD_WORK;
}

static struct block *start_next(struct launch *launch) {
    struct block_range *range =
        &launch->schedule.unstarted.items[launch->schedule.unstarted.count - 1];
    struct block *block = range->begun;
    if (!block) {
        block = block_take(launch->device);
        block_start(block, launch, range->first);
    }
    range->begun = NULL;
    if (++range->first == range->end)
        launch->schedule.unstarted.count--;
    return block;
}

/* Sets `*advanced` unless the block only waited, in a way that the host may have to end. */
static enum block_outcome run_turn(struct launch *launch, struct block *block, bool *advanced) {
    struct block_schedule *schedule = &launch->schedule;
    struct worker *worker = &launch->workers[0];
    struct turn_length length = priority_turn_of(block);
    uint64_t last_headway = block->headway.last_work, own_work = block->work, work = worker->work;
    enum block_outcome outcome = block_run(block, worker, length);
    bool is_busy = outcome == BLOCK_BUSY,
         waits =
             is_busy ? block->may_be_waiting : outcome == BLOCK_WAITING || outcome == BLOCK_STUCK,
         has_moved = outcome == BLOCK_DONE || block->headway.last_work != last_headway;
    work = worker->work - work + launch->waves_per_block;
    priority_note_turn(block, length, is_busy && !waits);
    schedule->priority.has_seen_wait |= is_busy && waits;
    /* Blocks that have run on other cores would have had other turns. */
    if (is_busy)
        schedule->order_shows = true;
    if (waits)
        headway_excuse(block, block->work - own_work);
    if (has_moved)
        livelock_note_move(launch);
    else if (waits)
        livelock_note_wait(block, work, outcome);
    else
        livelock_note_work(block, work);
    *advanced |= has_moved || !(outcome == BLOCK_STUCK || livelock_is_likely(launch) ||
                                (is_busy && waits && schedule->may_await_host));
    return outcome;
}

/* Returns whether the block stays resident. */
static bool give_turn(struct launch *launch, struct block *block, bool *advanced) {
    struct block_schedule *schedule = &launch->schedule;
    enum block_outcome outcome = run_turn(launch, block, advanced);
    schedule->communicates |= block->communicates || launch->workers[0].atomics;
    if (schedule->communicates && (!schedule->speculates || outcome != BLOCK_DONE))
        schedule->needs_order = true;
    if (outcome != BLOCK_DONE) {
        schedule->has_had_residents = true;
        return true;
    }
    if (block->needs_turn)
        schedule->work_in_turn += block_work_of_waves(block) - block->work_before_turn;
    launch->schedule.blocks_done++;
    block_give_back(launch->device, block);
    return false;
}

/* Returns whether anything but waiting was done. */
static bool run_round(struct launch *launch, size_t most_resident) {
    bool advanced = false;
    size_t kept = 0;
    for (size_t i = 0; i < launch->schedule.resident.count; i++) {
        struct block *block = launch->schedule.resident.items[i];
        if (schedule_is_stopped(&launch->schedule) || give_turn(launch, block, &advanced))
            launch->schedule.resident.items[kept++] = block;
    }
    launch->schedule.resident.count = kept;
    while (!schedule_is_stopped(&launch->schedule) && launch->schedule.unstarted.count &&
           launch->schedule.resident.count < most_resident) {
        struct block *block = start_next(launch);
        if (!give_turn(launch, block, &advanced))
            break;
        ARRAY_PUSH(launch->schedule.resident, block);
    }
    return advanced;
}

void scheduler_prepare(struct launch *launch) {
    bool in_order = observers_start_launch(launch) || launch->needs_one_worker;
    if (launch->listeners.instruction[0])
        module_keep_waits(launch->device);
    launch->entry = module_op_at(launch->request.module, launch->request.kernel->entry);
    launch->worker_count = in_order ? 1 : launch->device->options.threads;
    launch->workers =
        heap_aligned(alignof(struct worker), launch->worker_count * sizeof *launch->workers);
    for (unsigned i = 0; i < launch->worker_count; i++)
        launch->workers[i] = (struct worker){.launch = launch,
                                             .observer_states = observers_worker_states(launch, i)};
    bool speculates = speculation_is_worthwhile(launch);
    launch->schedule = (struct block_schedule){
        .generation = ++launch->device->last_generation,
        .speculates = speculates,
        .expects_swaps = speculates && launch->device->has_swapped,
        .undoable = speculates || (launch->checks && launch->worker_count > 1 &&
                                   launch->blocks >= 2 * LEAST_BLOCKS)};
    ARRAY_PUSH(launch->schedule.unstarted, (struct block_range){0, launch->blocks, NULL});
}

void scheduler_release(struct launch *launch) {
    livelock_note_move(launch);
    for (size_t i = 0; i < launch->schedule.resident.count; i++)
        block_give_back(launch->device, launch->schedule.resident.items[i]);
    for (size_t i = 0; i < launch->schedule.unstarted.count; i++)
        if (launch->schedule.unstarted.items[i].begun)
            block_give_back(launch->device, launch->schedule.unstarted.items[i].begun);
    observers_end_launch(launch);
    for (unsigned i = 0; i < launch->worker_count; i++) {
        ARRAY_FREE(launch->workers[i].incidents);
        ARRAY_FREE(launch->workers[i].buffers);
        free(launch->workers[i].log.items);
    }
    ARRAY_FREE(launch->schedule.failures);
    free(launch->workers);
    ARRAY_FREE(launch->schedule.resident);
    ARRAY_FREE(launch->schedule.unstarted);
}

/* Returns false if it should pause, because every block waits. */
static bool run_in_order(struct launch *launch, size_t most_resident) {
    if (!launch->schedule.ran_ahead && !launch->schedule.speculates &&
        (launch->schedule.needs_order || launch->workers[0].incidents.count))
        launch->schedule.undoable = false;
    uint64_t work = launch->workers[0].work;
    bool advanced = run_round(launch, most_resident);
    if (!schedule_is_stopped(&launch->schedule))
        livelock_review(launch);
    if (advanced) {
        launch->schedule.waited = 0;
        return true;
    }
    launch->schedule.waited +=
        launch->workers[0].work - work + launch->schedule.resident.count * launch->waves_per_block;
    return schedule_is_stopped(&launch->schedule) ||
           launch->schedule.waited <=
               (livelock_is_watching(launch) ? WATCHED_WORK_BEFORE_PAUSE : WORK_BEFORE_PAUSE);
}

/* Undoes the attempt and prepares another, if this one will not do. */
static void review_attempt(struct launch *launch) {
    struct block_schedule *schedule = &launch->schedule;
    if (schedule->speculates && schedule->ran_ahead && !schedule->has_failed &&
        schedule->blocks_done == launch->blocks)
        touch_maps_compare(launch);
    if (schedule->has_failed)
        speculation_learn(launch);
    else if (must_run_in_order(launch))
        launch->needs_one_worker = true;
    else
        return;
    /* The next attempt need not wait as long again. */
    uint64_t stalled = livelock_is_watching(launch) ? schedule->stall.work : 0;
    undo_launch(launch);
    hostcall_undo(launch);
    scheduler_release(launch);
    scheduler_prepare(launch);
    schedule->stall.work = stalled;
}

bool scheduler_run(struct launch *launch) {
    const struct launch_request *request = &launch->request;
    unsigned per_unit = occupancy_blocks_per_unit(
        &launch->device->gpu, request->kernel, launch->block_size, request->dynamic_shared_bytes);
    size_t most_resident = (size_t)(per_unit ? per_unit : 1) * launch->device->gpu.compute_units;
    assert(!launch->finished);
    launch->schedule.waited = 0;
    while (!launch->schedule.halt && launch->schedule.blocks_done < launch->blocks) {
        if (is_worth_all_cores(launch)) {
            run_on_all_cores(launch);
        } else if (!run_in_order(launch, most_resident)) {
            /* The host may now see and change its memory. */
            if (!launch->schedule.speculates) {
                launch->schedule.undoable = false;
                return false;
            }
            speculation_give_up(launch);
        }
        review_attempt(launch);
    }
    return true;
}
