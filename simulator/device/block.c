/* Starting a block, and giving its wavefronts their turns. */
#include "simulator/device/block.h"

#include "simulator/device/execute.h"
#include "simulator/device/headway.h"
#include "simulator/device/progress.h"
#include "simulator/device/superblock.h"
#include "simulator/device/written.h"

enum { WAVE_TURN_WORK = 10 };

/* The observers' states follow it. */
static size_t block_bytes(const struct device *device) {
    const struct state_sizes *sizes = &device->observers.sizes;
    return sizeof(struct block) + sizes->block_tables + sizes->block + MOST_WAVES * sizes->wave;
}

struct block *block_take(struct device *device) {
    pthread_mutex_lock(&device->lock);
    struct block *block = device->spare_blocks;
    if (block)
        device->spare_blocks = block->next;
    pthread_mutex_unlock(&device->lock);
    if (block)
        return block;
    block = heap_map_sparse(block_bytes(device));
    block->observer_states = block->observer_tables + device->observers.sizes.block_tables;
    block->shared.bytes = heap_map_sparse(GPU_LARGEST_SHARED);
    block->shared.written = written_new(GPU_LARGEST_SHARED);
    block->shared.written->has_one_user = true;
    return block;
}

void block_give_back(struct device *device, struct block *block) {
    pthread_mutex_lock(&device->lock);
    block->next = device->spare_blocks;
    device->spare_blocks = block;
    pthread_mutex_unlock(&device->lock);
}

/* At the start of a page each, the wavefronts would push each other out of the CPU's first cache.
 */
enum { CACHE_WAY = 4096, STAGGER = 13 * 64 };

static size_t stagger(unsigned index) {
    return (index + 1) * STAGGER % CACHE_WAY;
}

static void free_wave(struct wave *wave, unsigned index) {
    ARRAY_FREE(wave->calls);
    ARRAY_FREE(wave->caller_frames);
    free(wave->scratch.rows);
    free(wave->scratch.taints);
    heap_unmap((uint8_t *)wave - stagger(index), sizeof *wave + CACHE_WAY);
}

void block_free_spares(struct device *device) {
    while (device->spare_blocks) {
        struct block *block = block_take(device);
        for (unsigned i = 0; i < MOST_WAVES && block->waves[i]; i++)
            free_wave(block->waves[i], i);
        heap_unmap(block->shared.bytes, GPU_LARGEST_SHARED);
        written_reset(block->shared.written, GPU_LARGEST_SHARED);
        written_free(block->shared.written);
        heap_unmap(block->superblock_registers, sizeof *block->superblock_registers);
        arena_free(&block->shared.spare_patterns);
        for (const struct observer *observer = device->observers.items;
             observer < device->observers.items + device->observers.count; observer++)
            if (observer->on.block_tables_end)
                observer->on.block_tables_end(observer, block);
        heap_unmap(block, block_bytes(device));
    }
}

/* Fields of compute_pgm_rsrc1 and compute_pgm_rsrc2. */
enum { FLOAT_MODE_SHIFT = 12, ASKS_DX10_CLAMP = 1 << 21, ASKS_IEEE = 1 << 23 };
enum { USER_SGPRS_SHIFT = 1, FIRST_BLOCK_INDEX_BIT = 7 };

static void start_registers(struct registers *registers, const struct wave *wave) {
    const struct launch *launch = wave->launch;
    const struct kernel_descriptor *descriptor = &launch->request.kernel->descriptor;
    uint32_t first = descriptor->compute_pgm_rsrc1, second = descriptor->compute_pgm_rsrc2;
    memset(registers->sgpr, 0, sizeof registers->sgpr);
    memcpy(registers->sgpr, launch->dispatch.user_sgprs, sizeof launch->dispatch.user_sgprs);
    unsigned next = second >> USER_SGPRS_SHIFT & (MOST_USER_SGPRS - 1);
    for (unsigned axis = 0; axis < 3; axis++)
        if (second >> (FIRST_BLOCK_INDEX_BIT + axis) & 1)
            registers->sgpr[next++] = wave->block->index[axis];
    memcpy(registers->vgpr[0], launch->dispatch.thread_ids[wave->first_thread / LANES],
           sizeof *registers->vgpr);
    registers_set_pair(registers, SGPR_EXEC, wave->present);
    registers->scc = false;
    registers->mode = (first >> FLOAT_MODE_SHIFT & UINT8_MAX) |
                      (first & ASKS_DX10_CLAMP ? MODE_DX10_CLAMP : 0) |
                      (first & ASKS_IEEE ? MODE_IEEE : 0);
}

/* Whatever ran here before must not show through. */
static void clear_rows(struct wave *wave, const struct launch *launch) {
    if (wave->history.has_clean_rows && launch->vgprs <= wave->cleared_vgprs &&
        launch->agprs <= wave->cleared_agprs)
        return;
    uint32_t(*rows)[LANES] = wave->registers.vgpr;
    unsigned unused = LESSER(launch->device->unused_agprs, launch->agprs);
    memset(rows[1], 0, (launch->vgprs - 1) * sizeof *rows);
    if (launch->agprs > unused)
        memset(rows[FIRST_AGPR + unused], 0, (launch->agprs - unused) * sizeof *rows);
    wave->cleared_vgprs = launch->vgprs;
    wave->cleared_agprs = launch->agprs;
}

static void start_wave(struct wave *wave, struct block *block, struct launch *launch,
                       unsigned first_thread) {
    if (wave->history.tainted) {
        memset(wave->taints, 0, sizeof wave->taints);
        memset(wave->scalar_undefined, 0, sizeof wave->scalar_undefined);
    }
    clear_rows(wave, launch);
    unsigned threads = launch->block_size - first_thread;
    wave->launch = launch;
    wave->listeners = block->listeners;
    wave->op = launch->entry;
    wave->first_thread = first_thread;
    wave->present = threads >= LANES ? ALL_LANES : ((lane_mask)1 << threads) - 1;
    wave->history = (struct wave_history){0};
    wave->calls.count = wave->caller_frames.count = 0;
    wave->scratch.used = wave->strays.count = 0;
    wave->strays.incomplete = false;
    wave->addition.lower = NULL;
    wave->addition.join = NULL;
    start_registers(&wave->registers, wave);
}

static struct wave *new_wave(struct block *block, unsigned index) {
    const struct state_sizes *sizes = &block->launch->device->observers.sizes;
    struct wave *wave =
        (struct wave *)((uint8_t *)heap_map_sparse(sizeof *wave + CACHE_WAY) + stagger(index));
    wave->block = block;
    wave->observer_states = block->observer_states + sizes->block + index * sizes->wave;
    return wave;
}

void block_start(struct block *block, struct launch *launch, uint64_t number) {
    assert(number < launch->blocks && launch->waves_per_block <= MOST_WAVES);
    block->launch = launch;
    const uint32_t *grid = launch->request.grid;
    block->number = number;
    uint64_t row = number < grid[0] ? 0 : number / grid[0],
             plane = row < grid[1] ? 0 : row / grid[1];
    block->index[0] = (uint32_t)(number - row * grid[0]);
    block->index[1] = (uint32_t)(row - plane * grid[1]);
    block->index[2] = (uint32_t)plane;
    block->work = block->barriers = block->headway.last_work = 0;
    block->headway.is_watched = block->headway.is_new = false;
    block->stall = (struct block_stall){0};
    block->communicates = block->needs_turn = false;
    block->opening.end = NULL;
    block->listeners = observers_of_block(block);
    block_allow_shortcuts(block);
    memset(block->shared.bytes, MEMORY_POISON, launch->shared_bytes);
    written_reset(block->shared.written, launch->shared_bytes);
    block->shared.was_stored_to = false;
    block_release_patterns(block);
    for (unsigned i = 0; i < launch->waves_per_block; i++) {
        if (!block->waves[i])
            block->waves[i] = new_wave(block, i);
        start_wave(block->waves[i], block, launch, i * LANES);
    }
    const struct state_sizes *sizes = &launch->device->observers.sizes;
    memset(block->observer_states, 0, sizes->block + launch->waves_per_block * sizes->wave);
    NOTIFY(block->listeners, block_starts, block);
}

static void open_barrier(struct block *block) {
    const struct launch *launch = block->launch;
    struct shared_memory *shared = &block->shared;
    NOTIFY(block->listeners, barrier_opens, block);
    block->barriers++;
    /* Once all of it is written, no load needs to look at the bits. */
    if (shared->was_stored_to && !written_is_whole(shared->written) &&
        written_covers(shared->written, 0, launch->shared_bytes))
        written_mark(shared->written, 0, launch->shared_bytes);
    shared->was_stored_to = false;
    block_release_patterns(block);
    for (unsigned i = 0; i < launch->waves_per_block; i++)
        if (block->waves[i]->history.state == WAVE_AT_BARRIER)
            block->waves[i]->history.state = WAVE_READY;
}

static void end_wave(struct wave *wave) {
    wave->worker->instructions += wave->history.instructions;
    if (wave->history.tainted)
        undefined_note_end(wave);
    NOTIFY(wave->listeners, wave_ends, wave);
}

/* What came of giving each wavefront one turn. */
struct round {
    uint64_t work;
    size_t ready, at_barrier; /* two narrow ones would be tested by one load, which stalls */
    bool advanced;
    enum stop interruption;
};

static void take_turn(struct wave *wave, uint64_t slice, struct round *round) {
    struct wave_history *history = &wave->history;
    uint64_t work = history->work, effects = history->effects;
    enum stop stop = execute_wave(wave, slice);
    round->work += history->work - work + WAVE_TURN_WORK;
    round->advanced |= stop != STOP_POLLING || history->effects != effects;
    if (stop == STOP_NEEDS_ORDER || stop == STOP_HALTED)
        round->interruption = stop;
    if (history->state == WAVE_ENDED)
        end_wave(wave);
}

static struct round run_round(struct block *block, struct worker *worker, uint64_t slice) {
    const struct launch *launch = worker->launch;
    struct round round = {0};
    for (unsigned i = 0; i < launch->waves_per_block && !round.interruption; i++) {
        struct wave *wave = block->waves[i];
        wave->worker = worker;
        if (wave->history.state == WAVE_AT_GRID_BARRIER &&
            wave->history.grid_round != launch->schedule.grid_round) {
            wave->history.state = WAVE_READY;
            NOTIFY(wave->listeners, grid_barrier_left, wave);
        }
        if (wave->history.state == WAVE_READY)
            take_turn(wave, slice, &round);
        round.at_barrier += wave->history.state == WAVE_AT_BARRIER;
        round.ready +=
            wave->history.state == WAVE_READY || wave->history.state == WAVE_AT_GRID_BARRIER;
    }
    return round;
}

void block_give_up(struct block *block, enum incident_type type) {
    const struct launch *launch = block->launch;
    struct wave *chosen = block->waves[0];
    for (unsigned i = launch->waves_per_block; i-- > 0;) {
        enum wave_state state = block->waves[i]->history.state;
        if (state != WAVE_ENDED &&
            (state != WAVE_AT_BARRIER || chosen->history.state != WAVE_READY))
            chosen = block->waves[i];
    }
    execute_halt(chosen, chosen->op, type, NULL);
}

enum block_outcome block_run(struct block *block, struct worker *worker,
                             struct turn_length length) {
    struct launch *launch = worker->launch;
    assert(block->launch == launch);
    uint64_t start = block->work, slice = LESSER(length.waiting, SLICE);
    block->may_be_waiting = false;
    uint64_t polled = 0;
    for (bool advanced = false;;) {
        struct round round = run_round(block, worker, slice);
        worker->work += round.work;
        progress_look(worker);
        if (schedule_is_stopped(&launch->schedule))
            return BLOCK_HALTED;
        if (round.interruption)
            return BLOCK_NEEDS_ORDER;
        if (!round.advanced) {
            polled += round.work;
            if (round.work && polled < length.polling)
                continue;
            return advanced ? BLOCK_WAITING : BLOCK_STUCK;
        }
        advanced = true;
        if (!round.ready && !round.at_barrier)
            return BLOCK_DONE;
        block->work += round.work;
        if (!headway_review(block)) {
            block_give_up(block, INCIDENT_ENDLESS);
            return BLOCK_HALTED;
        }
        if (!round.ready)
            open_barrier(block);
        if (!block->communicates)
            start = block->work;
        if (block->work - start > (block->may_be_waiting ? length.waiting : length.working))
            return BLOCK_BUSY;
    }
}
