/* The time model's observer. It gives each wavefront a clock, which instructions and waits move on,
 * and adds up the cycles for which each site keeps each part of the GPU busy.
 *
 * Whether a load hits is not known until the samples have been replayed. So every load is given the
 * latency of memory here, and formula.c scales those waits afterwards.
 *
 * The instructions of the strict build say nothing about a real kernel's. There only the
 * floating-point ones count, with the accesses to global and shared memory. */
#include "simulator/timing/timing.h"

#include "simulator/device/banks.h"
#include "simulator/isa/opcode.h"
#include "simulator/loader/occupancy.h"
#include "simulator/timing/costs.h"

/* An access that is under way. */
struct pending {
    uint64_t ends_at;
    uint32_t site;
    bool is_load;
};

/* s_waitcnt waits until at most so many of a queue are left. They end in order. */
enum { QUEUE_LENGTH = 64 };
struct queue {
    uint64_t issued, awaited;
    struct pending items[QUEUE_LENGTH];
};

struct wave_clock {
    struct path path;
    bool has_accessed;          /* the running instruction has had an event */
    unsigned samples_left;      /* for the L1 */
    struct queue vector, other; /* global memory and scratch; shared memory and scalar loads */
};

enum { RECENT_LINES = 4 };

/* It lies among the block's tables, so that launches which are not timed need not clear it. */
struct block_clock {
    struct path longest;
    unsigned ended;
    uint32_t samples;
    uint64_t recent[RECENT_LINES]; /* lines, whose repeats the L2's sample leaves out */
    struct wave_clock waves[MOST_WAVES];
};

/* What the handling of one event needs at hand. */
struct context {
    const struct gpu *gpu;
    struct wave *wave;
    struct worker_costs *worker;
    struct block_clock *block;
    struct wave_clock *clock;
    struct site_costs *costs;
    uint32_t site;
};

__attribute__((noinline)) static void make_room_for(struct worker_costs *worker, uint32_t site) {
    while (worker->sites.count <= site)
        ARRAY_PUSH(worker->sites, (struct site_costs){0});
}

ALWAYS_INLINE struct context context_of(const struct observer *self, struct wave *wave,
                                        const struct site *site) {
    struct worker_costs *worker = worker_state_of(self, wave->worker);
    struct block_clock *block = block_tables_of(self, wave->block);
    if (RARELY(worker->sites.count <= site->number))
        make_room_for(worker, site->number);
    return (struct context){&wave->launch->device->gpu,
                            wave,
                            worker,
                            block,
                            &block->waves[wave->first_thread / LANES],
                            &worker->sites.items[site->number],
                            site->number};
}

/* Waits */

static void await_pending(const struct context *at, struct queue *queue, unsigned left) {
    struct path *path = &at->clock->path;
    for (; queue->awaited + left < queue->issued; queue->awaited++) {
        const struct pending *pending = &queue->items[queue->awaited % QUEUE_LENGTH];
        uint64_t now = path_cycles(*path);
        if (pending->ends_at <= now)
            continue;
        /* Another worker may have begun this block, and met the site. */
        make_room_for(at->worker, pending->site);
        struct site_costs *costs = &at->worker->sites.items[pending->site];
        *(pending->is_load ? &path->load_wait : &path->other_wait) += pending->ends_at - now;
        *(pending->is_load ? &costs->load_wait : &costs->other_wait) += pending->ends_at - now;
    }
}

ALWAYS_INLINE void await(const struct context *at, struct queue *queue, unsigned left) {
    if (queue->awaited + left < queue->issued)
        await_pending(at, queue, left);
}

/* It is the last use of `at`, whose `costs` may move. */
static void issue(const struct context *at, struct queue *queue, unsigned latency, bool is_load) {
    if (queue->issued - queue->awaited == QUEUE_LENGTH)
        await(at, queue, QUEUE_LENGTH - 1);
    queue->items[queue->issued++ % QUEUE_LENGTH] =
        (struct pending){path_cycles(at->clock->path) + latency, at->site, is_load};
    /* The optimiser would have overlapped a few. */
    enum { USUALLY_OVERLAPPED = 4 };
    if (at->wave->launch->strict && queue->issued - queue->awaited >= USUALLY_OVERLAPPED)
        await(at, queue, 0);
}

/* The fields of s_waitcnt: vmcnt has two parts, and lgkmcnt one. */
static void wait_for_counts(const struct context *at, uint32_t fields) {
    await(at, &at->clock->vector, (fields & 0xf) | (fields >> 14 & 3) << 4);
    if ((fields >> 8 & 0xf) != 0xf)
        await(at, &at->clock->other, fields >> 8 & 0xf);
}

/* Global memory and scratch */

struct touching {
    bool reads, writes, skips_l1, streams;
    uint64_t last_segment; /* lanes often follow one another through one */
};

static void add_sample(const struct context *at, sample_list *list, struct sample sample) {
    sample.cycle = (double)path_cycles(at->clock->path);
    sample.block = at->wave->block->number;
    sample.order = at->block->samples++;
    sample.site = at->site;
    ARRAY_PUSH(*list, sample);
}

static void sample_l2(const struct context *at, struct sample sample) {
    add_sample(at, &at->worker->l2, sample);
    samples_thin(at->worker, at->gpu);
}

static void touch_line(const struct context *at, const struct touching *how, uint64_t line,
                       uint8_t halves) {
    /* A line that the block has only just used the same way is still there. */
    uint64_t key = line << 4 | halves << 2 | how->reads << 1 | how->writes,
             *recent = &at->block->recent[line % RECENT_LINES];
    if (*recent == key)
        return;
    *recent = key;
    uint64_t hashed = bits_mix(line);
    if (!samples_include_line(at->worker, hashed))
        return;
    struct sample sample = {.line = hashed, .halves = halves, .bypass = how->streams};
    if (how->reads)
        sample_l2(at, sample);
    sample.writes = true;
    if (how->writes)
        sample_l2(at, sample);
}

static void touch_range(const struct context *at, struct touching *how, uint64_t address,
                        uint64_t size) {
    unsigned shift = (unsigned)__builtin_ctz(at->gpu->segment_bytes);
    uint64_t first = address >> shift, last = (address + size - 1) >> shift,
             before = how->last_segment;
    how->last_segment = last;
    first += first == before;
    if (first > last)
        return;
    if (how->reads) {
        at->costs->read_segments += last - first + 1;
        at->costs->read_lines += last / 2 - first / 2 + (first / 2 != before / 2);
    }
    at->costs->write_segments += how->writes ? last - first + 1 : 0;
    for (uint64_t segment = first; how->reads && at->clock->samples_left && segment <= last;
         segment++, at->clock->samples_left--)
        add_sample(at, &at->worker->l1, (struct sample){.line = segment, .bypass = how->skips_l1});
    for (uint64_t line = first / 2; line <= last / 2; line++)
        touch_line(at, how, line, (2 * line >= first) | (2 * line < last) << 1);
}

/* The L1 takes 16 lanes a cycle if they read neighbouring dwords or less, and otherwise 4. Those 4
 * take turns if they need one bank, or lines that lie apart. */
enum { QUAD = 4, FAST_LANES = 16 };

struct quad {
    unsigned number, count;
    uint64_t addresses[QUAD];
};

static unsigned quad_cycles(const struct quad *quad, unsigned bytes, unsigned segment_bytes) {
    uint64_t bank_mask = bytes <= DWORD_BYTES
                             ? (QUAD - 1) * DWORD_BYTES
                             : (segment_bytes - 1) & ~(uint64_t)(sizeof(double) - 1);
    unsigned deepest = quad->count != 0, segments = 0;
    for (unsigned i = 0; i < quad->count; i++) {
        unsigned depth = 1, is_new = 1;
        for (unsigned j = 0; j < i; j++) {
            uint64_t difference = quad->addresses[i] ^ quad->addresses[j];
            depth += difference >= DWORD_BYTES && !(difference & bank_mask);
            is_new &= difference >= segment_bytes;
        }
        deepest = GREATER(deepest, depth);
        segments += is_new;
    }
    return GREATER(deepest, (segments + 1) / 2);
}

static unsigned l1_cycles(const struct access_event *event, unsigned segment_bytes) {
    unsigned cycles = 0, at_once = event->bytes <= DWORD_BYTES ? FAST_LANES : QUAD;
    struct quad quad = {0};
    EACH_RUN(part, event) {
        struct run run = part->run;
        if (run.count >= QUAD) {
            cycles += (run.count + at_once - 1) / at_once;
            continue;
        }
        if (run.lane / QUAD != quad.number) {
            cycles += quad_cycles(&quad, event->bytes, segment_bytes);
            quad = (struct quad){.number = run.lane / QUAD};
        }
        for (unsigned lane = 0; lane < (run.uniform ? 1 : run.count) && quad.count < QUAD; lane++)
            quad.addresses[quad.count++] = (uint64_t)part->offset + lane * event->bytes;
    }
    return cycles + quad_cycles(&quad, event->bytes, segment_bytes);
}

/* A channel of the L2 updates the different cells of a segment in one step, and one cell once. */
static void add_atomic_steps(const struct context *at, const struct access_event *event,
                             const struct global_run *part) {
    bool swaps = event->site->op->instruction.memory.atomic == ATOMIC_COMPARE_SWAP;
    uint64_t address = part->allocation->address + (uint64_t)part->offset;
    for (unsigned i = 0; i < part->run.count; i++, address += event->bytes) {
        if (!i || address % at->gpu->segment_bytes == 0) {
            uint64_t line = address / at->gpu->segment_bytes / 2;
            at->worker->channel_steps[bits_mix(line) % at->gpu->l2_channels]++;
            at->costs->atomic_steps++;
        }
        if (!swaps || !(event->updated >> (part->run.lane + i) & 1))
            continue;
        if (!at->worker->swaps)
            at->worker->swaps = heap_zeroed(CONTESTED_CELLS, sizeof *at->worker->swaps);
        at->worker->swaps[bits_mix(address) % CONTESTED_CELLS]++;
    }
}

static bool is_across_link(const struct launch *launch, const struct allocation *allocation) {
    return !memory_is_on_device(allocation->kind) ||
           (memory_has_owner(allocation->kind) && allocation->ordinal != launch->image->ordinal);
}

static void on_global_access(const struct observer *self, const struct access_event *event) {
    struct context at = context_of(self, event->wave, event->site);
    const struct instruction *instruction = &event->site->op->instruction;
    bool is_scalar = instruction->action == ACTION_SCALAR_LOAD, crosses_link = false,
         returns = event->touch < TOUCH_ATOMIC || instruction->dst.kind == OPERAND_VECTOR;
    struct touching how = {.reads = event->touch != TOUCH_WRITE,
                           .writes = event->touch >= TOUCH_ATOMIC,
                           .skips_l1 = event->touch != TOUCH_READ,
                           .streams = !is_scalar && instruction->memory.streaming,
                           .last_segment = UINT64_MAX};
    EACH_RUN(part, event) {
        uint64_t size = run_bytes(part->run, event->bytes);
        if (event->outside >> part->run.lane & 1)
            continue;
        if (event->touch == TOUCH_ATOMIC)
            add_atomic_steps(&at, event, part);
        if (is_across_link(event->wave->launch, part->allocation)) {
            at.costs->link_segments += (size + at.gpu->segment_bytes - 1) / at.gpu->segment_bytes;
            crosses_link = true;
        } else {
            touch_range(&at, &how, part->allocation->address + (uint64_t)part->offset, size);
        }
    }
    at.clock->has_accessed = true;
    at.costs->l1 += is_scalar ? 0 : l1_cycles(event, at.gpu->segment_bytes);
    at.costs->loads += returns && !crosses_link;
    issue(&at, is_scalar ? &at.clock->other : &at.clock->vector,
          crosses_link ? at.gpu->link_latency
          : returns    ? at.gpu->memory_latency
                       : at.gpu->store_latency,
          returns && !crosses_link);
}

/* Scratch gives no event on the quick way. It is memory like any other, in which each resident
 * wavefront has a row of all lanes for each dword. The first lane's offset stands for all. */
static void access_scratch(const struct observer *self, const struct context *at,
                           const struct instruction *instruction, lane_mask exec) {
    enum { ROW_BYTES = LANES * DWORD_BYTES };
    const struct wave *wave = at->wave;
    const struct launch *launch = wave->launch;
    const struct operand *index = &instruction->src[0];
    uint32_t offset =
        (uint32_t)instruction->offset +
        (index->kind == OPERAND_VECTOR ? wave->registers.vgpr[index->index][__builtin_ctzll(exec)]
                                       : 0);
    uint64_t rows = GREATER(launch->scratch_rows, 1),
             slot =
                 wave->block->number % costs_resident_blocks(launch, launch_state_of(self, launch)),
             row = (slot * MOST_WAVES + wave->first_thread / LANES) * rows +
                   offset / DWORD_BYTES % rows;
    unsigned dwords = (instruction->memory.bytes + DWORD_BYTES - 1) / DWORD_BYTES;
    bool loads = instruction->action == ACTION_LOAD;
    touch_range(at,
                &(struct touching){.reads = loads, .writes = !loads, .last_segment = UINT64_MAX},
                (row + 1) * ROW_BYTES, (uint64_t)dwords * ROW_BYTES);
    at->costs->l1 += dwords * (LANES / FAST_LANES);
    at->costs->loads += loads;
    issue(at, &at->clock->vector, loads ? at->gpu->memory_latency : at->gpu->store_latency, loads);
}

/* Shared memory */

static unsigned shared_cycles(unsigned bytes) {
    return (bytes + DWORD_BYTES - 1) / DWORD_BYTES * (LANES / GPU_SHARED_BANKS);
}

/* A read is broadcast to lanes that share a cell, but their atomics take turns. */
static unsigned turns_on_cells(const struct access_event *event) {
    unsigned turns = 0;
    for (unsigned first = 0; first < LANES; first += GPU_SHARED_BANKS) {
        uint8_t depth[GPU_SHARED_BANKS] = {0}, deepest = 1;
        EACH_LANE_IN(lane, event->lanes & run_lanes((struct run){first, GPU_SHARED_BANKS, false})) {
            uint8_t now = ++depth[event->shared.offsets[lane] / DWORD_BYTES % GPU_SHARED_BANKS];
            deepest = GREATER(deepest, now);
        }
        turns += deepest - 1u;
    }
    return turns;
}

static void on_shared_access(const struct observer *self, const struct access_event *event) {
    struct context at = context_of(self, event->wave, event->site);
    at.clock->has_accessed = true;
    if (!event->lanes)
        return;
    unsigned cycles =
        event->shared.parts *
        (shared_cycles(event->bytes) +
         (event->touch == TOUCH_ATOMIC ? turns_on_cells(event) : banks_extra_cycles(event)));
    at.costs->shared += cycles;
    issue(&at, &at.clock->other, at.gpu->shared_latency + cycles, false);
}

/* Instructions */

static void compute(const struct context *at, const struct instruction *instruction) {
    enum { SLOW_FACTOR = 4 };
    const struct opcode *opcode = instruction->modifiers.opcode;
    unsigned cycles = at->gpu->cycles_per_instruction;
    if (instruction->flow == FLOW_MATRIX)
        at->costs->matrix += cycles = opcode->matrix.cycles;
    else
        at->costs->arithmetic += cycles *=
            instruction->modifiers.is_transcendental ? SLOW_FACTOR : 1;
    at->clock->path.issue += cycles;
}

__attribute__((noinline)) static void run_other(const struct observer *self, struct wave *wave,
                                                struct decoded_op *op, lane_mask exec) {
    const struct instruction *instruction = &op->instruction;
    struct context at = context_of(self, wave, wave_site(wave, op));
    bool has_accessed = at.clock->has_accessed;
    at.clock->has_accessed = false;
    at.clock->path.issue += instruction->action == ACTION_WAIT ? 0 : at.gpu->cycles_per_instruction;
    switch (instruction->action) {
    case ACTION_WAIT: wait_for_counts(&at, (uint32_t)instruction->offset); break;
    case ACTION_LOAD:
    case ACTION_STORE:
        if (!has_accessed && exec && wave->launch->scratch_rows)
            access_scratch(self, &at, instruction, exec);
        else if (!has_accessed && instruction->memory.space != SPACE_SHARED)
            issue(&at, &at.clock->vector, 0, false);
        break;
    case ACTION_SCALAR_LOAD:
        at.costs->scalar++;
        if (!has_accessed)
            issue(&at, &at.clock->other, at.gpu->scalar_latency, false);
        break;
    case ACTION_PERMUTE:
    case ACTION_BACK_PERMUTE:
    case ACTION_SWIZZLE:
        at.costs->shared += shared_cycles(DWORD_BYTES);
        issue(&at, &at.clock->other, at.gpu->shared_latency, false);
        break;
    case ACTION_ATOMIC:
    case ACTION_NOTHING: break;
    default: at.costs->scalar++;
    }
}

static void on_instruction(const struct observer *self, struct wave *wave, struct decoded_op *op,
                           lane_mask exec) {
    const struct instruction *instruction = &op->instruction;
    enum action action = instruction->action;
    if (RARELY(wave->launch->strict) && !instruction->flops32 && !instruction->flops64 &&
        instruction->flow != FLOW_MATRIX)
        return;
    if (action != ACTION_VECTOR && action != ACTION_SCALAR && action != ACTION_BRANCH) {
        run_other(self, wave, op, exec);
        return;
    }
    struct context at = context_of(self, wave, wave_site(wave, op));
    if (action == ACTION_VECTOR) {
        compute(&at, instruction);
    } else {
        at.costs->scalar++;
        at.clock->path.issue += at.gpu->cycles_per_instruction;
    }
}

/* Blocks */

static void on_block_starts(const struct observer *self, struct block *block) {
    const struct launch *launch = block->launch;
    const struct launch_costs *costs = launch_state_of(self, launch);
    struct block_clock *clocks = block_tables_of(self, block);
    memset(clocks, 0, offsetof(struct block_clock, waves));
    bool is_sampled = samples_include_block(launch, costs, block->number);
    for (struct wave_clock *clock = clocks->waves; clock < clocks->waves + launch->waves_per_block;
         clock++) {
        clock->path = (struct path){.other_wait = launch->device->gpu.start_latency};
        clock->has_accessed = false;
        clock->samples_left = is_sampled ? costs->samples_per_wave : 0;
        clock->vector.issued = clock->vector.awaited = 0;
        clock->other.issued = clock->other.awaited = 0;
    }
}

static void keep_longer(struct path *longest, struct path other) {
    if (path_cycles(other) > path_cycles(*longest))
        *longest = other;
}

static void await_all(const struct observer *self, struct wave *wave, struct site *site) {
    struct context at = context_of(self, wave, site);
    await(&at, &at.clock->vector, 0);
    await(&at, &at.clock->other, 0);
}

static void on_barrier_reached(const struct observer *self, struct wave *wave,
                               struct decoded_op *op) {
    if (wave->launch->strict)
        await_all(self, wave, wave_site(wave, op));
}

/* All go on from the time of the last to arrive. */
static void on_barrier_opens(const struct observer *self, struct block *block) {
    struct block_clock *clocks = block_tables_of(self, block);
    struct path last = {0};
    for (unsigned i = 0; i < block->launch->waves_per_block; i++)
        keep_longer(&last, clocks->waves[i].path);
    for (unsigned i = 0; i < block->launch->waves_per_block; i++)
        clocks->waves[i].path = last;
}

static void path_add(struct path *sum, struct path more) {
    sum->issue += more.issue;
    sum->load_wait += more.load_wait;
    sum->other_wait += more.other_wait;
}

/* A wavefront keeps its place until its stores have arrived, and a block until its last has ended.
 */
static void on_wave_ends(const struct observer *self, struct wave *wave) {
    struct block_clock *clocks = block_tables_of(self, wave->block);
    await_all(self, wave, &(struct site){0});
    keep_longer(&clocks->longest, clocks->waves[wave->first_thread / LANES].path);
    if (++clocks->ended < wave->launch->waves_per_block)
        return;
    struct worker_costs *worker = worker_state_of(self, wave->worker);
    const struct launch_costs *costs = launch_state_of(self, wave->launch);
    path_add(&worker->all_blocks, clocks->longest);
    costs->block_cycles[wave->block->number] = (float)path_cycles(clocks->longest);
}

/* Launches */

static size_t table_bytes(const struct launch *launch) {
    return launch->blocks * sizeof(float);
}

static enum interest on_launch_starts(const struct observer *self, struct launch *launch) {
    const struct launch_request *request = &launch->request;
    struct launch_costs *costs = launch_state_of(self, launch);
    if (!request->timed || launch->device->options.skip_launches || !launch->blocks)
        return INTEREST_NONE;
    costs->block_cycles = heap_try_table(table_bytes(launch));
    unsigned per_unit = occupancy_blocks_per_unit(
        &launch->device->gpu, request->kernel, launch->block_size, request->dynamic_shared_bytes);
    costs->blocks_per_unit = GREATER(per_unit, 1);
    samples_choose(launch, costs);
    return costs->block_cycles ? INTEREST_ANY_ORDER : INTEREST_NONE;
}

static void add_worker(struct worker_costs *all, const struct worker_costs *more) {
    if (more->sites.count)
        make_room_for(all, (uint32_t)more->sites.count - 1);
    /* Every member of a site's costs is a counter of one type. */
    const uint64_t *from = (const uint64_t *)more->sites.items;
    uint64_t *to = (uint64_t *)all->sites.items;
    for (size_t i = 0; i < more->sites.count * sizeof *more->sites.items / sizeof *from; i++)
        to[i] += from[i];
    ARRAY_EACH(sample, more->l1)
        ARRAY_PUSH(all->l1, *sample);
    ARRAY_EACH(sample, more->l2)
        ARRAY_PUSH(all->l2, *sample);
    all->l2_shift = GREATER(all->l2_shift, more->l2_shift);
    path_add(&all->all_blocks, more->all_blocks);
    for (size_t i = 0; i < GPU_MOST_L2_CHANNELS; i++)
        all->channel_steps[i] += more->channel_steps[i];
    if (more->swaps && !all->swaps)
        all->swaps = heap_zeroed(CONTESTED_CELLS, sizeof *all->swaps);
    for (size_t i = 0; more->swaps && i < CONTESTED_CELLS; i++)
        all->swaps[i] += more->swaps[i];
}

static void on_launch_finishes(const struct observer *self, struct launch *launch) {
    struct launch_costs *costs = launch_state_of(self, launch);
    struct worker_costs *all = worker_state_of(self, &launch->workers[0]);
    if (launch->schedule.blocks_done < launch->blocks)
        return;
    for (unsigned i = 1; i < launch->worker_count; i++)
        add_worker(all, worker_state_of(self, &launch->workers[i]));
    samples_replay(launch, costs, all);
    costs->estimate = formula_estimate(launch, costs, all);
}

static void on_launch_ends(const struct observer *self, struct launch *launch) {
    struct launch_costs *costs = launch_state_of(self, launch);
    heap_free_table(costs->block_cycles, table_bytes(launch));
    estimate_release(&costs->estimate);
    for (unsigned i = 0; i < launch->worker_count; i++) {
        struct worker_costs *worker = worker_state_of(self, &launch->workers[i]);
        ARRAY_FREE(worker->sites);
        ARRAY_FREE(worker->l1);
        ARRAY_FREE(worker->l2);
        free(worker->swaps);
    }
}

const struct observer_type timing_observer = {
    .state = {.launch = sizeof(struct launch_costs),
              .worker = sizeof(struct worker_costs),
              .block_tables = sizeof(struct block_clock)},
    .launch_starts = on_launch_starts,
    .launch_finishes = on_launch_finishes,
    .launch_ends = on_launch_ends,
    .block_starts = on_block_starts,
    .wave_ends = on_wave_ends,
    .instruction = on_instruction,
    .wants_only_flops_if_strict = true,
    .access = {[GLOBAL_MEMORY] = on_global_access, [SHARED_MEMORY] = on_shared_access},
    .barrier_reached = on_barrier_reached,
    .barrier_opens = on_barrier_opens,
};

static const struct estimate *estimate_of(const struct launch *launch) {
    const struct observer *self = device_find_observer(launch->device, &timing_observer);
    const struct launch_costs *costs = self ? launch_state_of(self, launch) : NULL;
    return costs && costs->estimate.seconds > 0 ? &costs->estimate : NULL;
}

struct optional_estimate timing_estimate(const struct launch *launch) {
    const struct estimate *estimate = estimate_of(launch);
    if (!estimate)
        return (struct optional_estimate){0};
    struct optional_estimate copy = {true, *estimate};
    copy.value.causes = (struct cause_array){0};
    ARRAY_EACH(cause, estimate->causes)
        ARRAY_PUSH(copy.value.causes, *cause);
    return copy;
}

double timing_seconds(const struct launch *launch) {
    const struct estimate *estimate = estimate_of(launch);
    return estimate ? estimate->seconds : launch->device->gpu.launch_seconds;
}
