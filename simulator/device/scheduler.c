/* Blocks run one at a time and in order, which makes every result repeatable. Once the first ones
 * have shown no mistake and no need to talk to each other, the rest run on all cores, until one of
 * them does need to. If their order then shows in a finding, the launch is undone and run again in
 * order. A block that waits for another stays resident while the next ones start, as on the
 * hardware. */
#include "simulator/device/scheduler.h"

#include "simulator/device/block.h"
#include "simulator/device/undo.h"
#include "simulator/loader/occupancy.h"
#include "simulator/support/team.h"

#include <pthread.h>

/* Starting a thread costs about as much as this much work. */
enum { THREAD_WORK = 20000, WORK_BEFORE_PAUSE = 2000000 };
/* To judge the launch by, and to share out. */
enum { LEAST_BLOCKS = 2 };

/* The blocks that the workers share out among themselves. */
struct block_pool {
    struct launch *launch;
    _Atomic uint64_t next;
    uint64_t end, largest_share;
    pthread_mutex_t lock;
};

static bool must_start_again(const struct launch *launch) {
    return launch->schedule.ran_ahead &&
           atomic_load_explicit(&launch->schedule.order_shows, memory_order_relaxed) &&
           launch->schedule.undoable;
}

static bool may_go_on(const struct launch *launch) {
    return !must_start_again(launch) &&
           !atomic_load_explicit(&launch->schedule.needs_order, memory_order_relaxed) &&
           !atomic_load_explicit(&launch->schedule.halt, memory_order_relaxed);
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

static void run_shares(void *context, unsigned member) {
    struct block_pool *pool = context;
    struct launch *launch = pool->launch;
    struct block *block = block_take(launch->device);
    struct block_range range = {0};
    while (may_go_on(launch)) {
        range = claim(pool);
        uint64_t first = range.first;
        if (first == range.end)
            break;
        for (; range.first < range.end && may_go_on(launch); range.first++) {
            block_start(block, launch, range.first);
            if (block_run(block, &launch->workers[member]) != BLOCK_DONE) {
                launch->schedule.needs_order = true;
                range.begun = block;
                break;
            }
        }
        launch->schedule.blocks_done += range.first - first;
    }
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

static void run_on_all_cores(struct launch *launch) {
    enum { LEAST_SHARES = 16 };
    assert(launch->schedule.unstarted.count == 1 && !launch->schedule.resident.count);
    struct block_range all = launch->schedule.unstarted.items[--launch->schedule.unstarted.count];
    struct block_pool pool = {launch, all.first, all.end, (all.end - all.first) / LEAST_SHARES + 1,
                              PTHREAD_MUTEX_INITIALIZER};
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
           !launch->schedule.resident.count && !worker->incidents.count && done >= LEAST_BLOCKS &&
           left >= LEAST_BLOCKS && worker->work >= THREAD_WORK &&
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

/* Returns whether the block stays resident. */
static bool give_turn(struct launch *launch, struct block *block, bool *advanced) {
    enum block_outcome outcome = block_run(block, &launch->workers[0]);
    *advanced |= outcome != BLOCK_STUCK;
    if (block->communicates)
        launch->schedule.needs_order = launch->schedule.communicates = true;
    if (outcome != BLOCK_DONE)
        return true;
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
        if (launch->schedule.halt || give_turn(launch, block, &advanced))
            launch->schedule.resident.items[kept++] = block;
    }
    launch->schedule.resident.count = kept;
    while (!launch->schedule.halt && launch->schedule.unstarted.count &&
           launch->schedule.resident.count < most_resident) {
        struct block *block = start_next(launch);
        if (!give_turn(launch, block, &advanced))
            break;
        ARRAY_PUSH(launch->schedule.resident, block);
    }
    return advanced;
}

void scheduler_prepare(struct launch *launch) {
    bool is_second_attempt = launch->schedule.ran_ahead;
    bool in_order = observers_start_launch(launch) || is_second_attempt;
    launch->worker_count = in_order ? 1 : launch->device->options.threads;
    launch->workers =
        heap_aligned(alignof(struct worker), launch->worker_count * sizeof *launch->workers);
    for (unsigned i = 0; i < launch->worker_count; i++)
        launch->workers[i] = (struct worker){.launch = launch,
                                             .observer_states = observers_worker_states(launch, i)};
    launch->schedule =
        (struct block_schedule){.generation = ++launch->device->last_generation,
                                .undoable = launch->checks && launch->worker_count > 1 &&
                                            launch->blocks >= 2 * LEAST_BLOCKS};
    ARRAY_PUSH(launch->schedule.unstarted, (struct block_range){0, launch->blocks, NULL});
}

void scheduler_release(struct launch *launch) {
    for (size_t i = 0; i < launch->schedule.resident.count; i++)
        block_give_back(launch->device, launch->schedule.resident.items[i]);
    for (size_t i = 0; i < launch->schedule.unstarted.count; i++)
        if (launch->schedule.unstarted.items[i].begun)
            block_give_back(launch->device, launch->schedule.unstarted.items[i].begun);
    observers_end_launch(launch);
    for (unsigned i = 0; i < launch->worker_count; i++) {
        ARRAY_FREE(launch->workers[i].incidents);
        ARRAY_FREE(launch->workers[i].buffers);
    }
    free(launch->workers);
    ARRAY_FREE(launch->schedule.resident);
    ARRAY_FREE(launch->schedule.unstarted);
}

/* Returns false if it should pause, because every block waits. */
static bool run_in_order(struct launch *launch, size_t most_resident, uint64_t *pause_at) {
    if (!launch->schedule.ran_ahead &&
        (launch->schedule.needs_order || launch->workers[0].incidents.count))
        launch->schedule.undoable = false;
    uint64_t work = launch->workers[0].work;
    if (run_round(launch, most_resident)) {
        launch->schedule.idle_work = 0;
        *pause_at = WORK_BEFORE_PAUSE;
        return true;
    }
    launch->schedule.idle_work +=
        launch->workers[0].work - work + launch->schedule.resident.count * launch->waves_per_block;
    if (launch->schedule.idle_work > launch->budget / 2)
        block_give_up(launch->schedule.resident.items[0], INCIDENT_DEADLOCK);
    return launch->schedule.halt || launch->schedule.idle_work <= *pause_at;
}

bool scheduler_run(struct launch *launch) {
    const struct launch_request *request = &launch->request;
    unsigned per_unit = occupancy_blocks_per_unit(
        &launch->device->gpu, request->kernel, launch->block_size, request->dynamic_shared_bytes);
    size_t most_resident = (size_t)(per_unit ? per_unit : 1) * launch->device->gpu.compute_units;
    assert(!launch->finished);
    uint64_t pause_at = launch->schedule.idle_work + WORK_BEFORE_PAUSE;
    while (!launch->schedule.halt && launch->schedule.blocks_done < launch->blocks) {
        if (is_worth_all_cores(launch)) {
            run_on_all_cores(launch);
        } else if (!run_in_order(launch, most_resident, &pause_at)) {
            launch->schedule.undoable = false; /* the host may now see and change its memory */
            return false;
        }
        if (must_start_again(launch)) {
            undo_launch(launch);
            scheduler_release(launch);
            scheduler_prepare(launch);
        }
    }
    return true;
}
