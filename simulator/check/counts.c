/* Counts what wavefronts do. */
#include "simulator/check/counts.h"

#include "simulator/check/observers.h"
#include "simulator/device/banks.h"
#include "simulator/isa/matrix.h"

/* What each thread has done with global memory. */
struct wave_counts {
    uint32_t bytes_moved[LANES];
    lane_mask loading, storing;
    uint64_t shared_read; /* bytes for one lane, since the last barrier */
};

struct block_counts {
    uint64_t bytes_moved; /* by its wavefronts that have ended */
};

static unsigned lanes_in(lane_mask mask) {
    return (unsigned)__builtin_popcountll(mask);
}

__attribute__((noinline)) static struct counts *
counts_of_site(struct worker_counts *worker, const struct wave *wave, struct decoded_op *op) {
    uint32_t number = wave_site(wave, op)->number;
    while (worker->site_counts.count <= number)
        ARRAY_PUSH(worker->site_counts, (struct counts){0});
    return &worker->site_counts.items[number];
}

static inline bool is_profiling(const struct wave *wave) {
    return wave->launch->device->options.profile;
}

/* Where the counts of this instruction go. */
static inline struct counts *counts_for(const struct observer *self, const struct wave *wave,
                                        struct decoded_op *op) {
    struct worker_counts *worker = worker_state_of(self, wave->worker);
    return is_profiling(wave) ? counts_of_site(worker, wave, op) : &worker->counts;
}

__attribute__((noinline)) static void count_ballot(struct counts *counts, struct decoded_op *op) {
    counts->ballots += site_op_is_ballot(op);
}

__attribute__((noinline)) static void count_matrix(struct counts *counts,
                                                   const struct decoded_op *op) {
    const struct matrix_shape *shape = &op->instruction.modifiers.opcode->matrix;
    unsigned flops = shape->input == MATRIX_I8 ? 0 : matrix_operations(shape);
    *(shape->input == MATRIX_F64 ? &counts->flops64 : &counts->flops32) += flops;
    counts->matrix_flops += flops;
    counts->matrix_cycles += shape->cycles;
}

ALWAYS_INLINE void count_instruction(struct counts *counts, const struct wave *wave,
                                     struct decoded_op *op, lane_mask exec) {
    const struct instruction *instruction = &op->instruction;
    counts->instructions++;
    switch (instruction->action) {
    case ACTION_SCALAR:
        if (op->narrows_exec) {
            lane_mask after = registers_exec(&wave->registers);
            counts->branches++;
            counts->divergent_branches += after != 0 && after != exec;
        }
        return;
    case ACTION_VECTOR:
        counts->flops32 += instruction->flops32 * lanes_in(exec);
        counts->flops64 += instruction->flops64 * lanes_in(exec);
        counts->shuffles += instruction->modifiers.dpp;
        break;
    case ACTION_PERMUTE:
    case ACTION_BACK_PERMUTE:
    case ACTION_SWIZZLE: counts->shuffles++; break;
    case ACTION_LOAD:
    case ACTION_STORE:
    case ACTION_ATOMIC: break;
    default: return;
    }
    counts->vector_instructions++;
    counts->active_lanes += lanes_in(exec);
    if (instruction->flow == FLOW_COMPARE && op->is_ballot != KNOWN_NO)
        count_ballot(counts, op);
    else if (instruction->flow == FLOW_MATRIX)
        count_matrix(counts, op);
}

__attribute__((noinline)) static void profile_instruction(const struct observer *self,
                                                          struct wave *wave, struct decoded_op *op,
                                                          lane_mask exec) {
    struct worker_counts *worker = worker_state_of(self, wave->worker);
    uint32_t number = wave_site(wave, op)->number;
    count_instruction(USUALLY(number < worker->site_counts.count)
                          ? &worker->site_counts.items[number]
                          : counts_of_site(worker, wave, op),
                      wave, op, exec);
}

/* This runs for every instruction, so its usual path makes no call and needs no stack frame. */
static void on_instruction(const struct observer *self, struct wave *wave, struct decoded_op *op,
                           lane_mask exec) {
    if (is_profiling(wave))
        profile_instruction(self, wave, op, exec);
    else
        count_instruction(counts_for(self, wave, op), wave, op, exec);
}

/* The different segments of global memory that one instruction touches. */
struct segments {
    unsigned count;
    uint64_t highest, seen[2 * LANES];
};

static void add_segment(struct segments *segments, uint64_t segment) {
    if (!segments->count || segment > segments->highest) {
        segments->highest = segment;
    } else {
        for (unsigned i = segments->count; i-- > 0;)
            if (segments->seen[i] == segment)
                return;
    }
    segments->seen[segments->count++] = segment;
}

/* Counts the segments, and returns the lanes that read __constant__ or __device__ variables, which
 * are counted apart. */
static lane_mask find_segments(const struct access_event *event, struct segments *segments) {
    unsigned shift = (unsigned)__builtin_ctz(event->wave->launch->device->gpu.segment_bytes);
    lane_mask constants = 0;
    segments->count = 0;
    EACH_RUN(part, event) {
        if (event->outside >> part->run.lane & 1)
            continue;
        if (part->allocation->kind == MEMORY_IMAGE && event->touch < TOUCH_ATOMIC) {
            constants |= run_lanes(part->run);
            continue;
        }
        uint64_t first = part->allocation->address + (uint64_t)part->offset,
                 last = first + run_bytes(part->run, event->bytes) - 1;
        for (uint64_t segment = first >> shift; segment <= last >> shift; segment++)
            add_segment(segments, segment);
    }
    return constants;
}

static void on_global_access(const struct observer *self, const struct access_event *event) {
    struct counts *counts = counts_for(self, event->wave, event->site->op);
    struct wave_counts *threads = wave_state_of(self, event->wave);
    /* A compare-and-swap loop would count bytes once for every try, so atomics count none. */
    if (event->touch == TOUCH_ATOMIC) {
        threads->storing |= event->lanes;
        counts->global_atomics += lanes_in(event->updated);
        if (event->site->op->instruction.dst.kind == OPERAND_VECTOR)
            counts->tickets += lanes_in(event->updated);
        return;
    }
    struct segments segments;
    lane_mask constants = find_segments(event, &segments), lanes = event->lanes & ~constants;
    counts->constant_loads += lanes_in(constants);
    uint32_t moved[LANES], bytes = event->bytes;
    EACH_LANE(lane)
        moved[lane] = threads->bytes_moved[lane] + bytes;
    lanes_merge(threads->bytes_moved, moved, lanes);
    bool stores = event->touch == TOUCH_WRITE;
    *(stores ? &threads->storing : &threads->loading) |= lanes;
    *(stores ? &counts->store_bytes : &counts->load_bytes) += lanes_in(lanes) * bytes;
    *(stores ? &counts->store_segments : &counts->load_segments) += segments.count;
}

static void on_shared_access(const struct observer *self, const struct access_event *event) {
    if (!event->lanes)
        return;
    struct counts *counts = counts_for(self, event->wave, event->site->op);
    if (event->touch == TOUCH_ATOMIC)
        counts->shared_atomics += lanes_in(event->updated);
    else
        *(event->touch == TOUCH_WRITE ? &counts->shared_stores : &counts->shared_loads) +=
            event->shared.parts * lanes_in(event->lanes);
    counts->bank_conflicts += event->shared.parts * banks_extra_cycles(event);
    struct wave_counts *threads = wave_state_of(self, event->wave);
    threads->shared_read += event->touch < TOUCH_ATOMIC ? event->shared.parts * event->bytes : 0;
}

static void end_shared_read(const struct observer *self, const struct wave *wave) {
    struct worker_counts *worker = worker_state_of(self, wave->worker);
    struct wave_counts *threads = wave_state_of(self, wave);
    worker->longest_shared_read = GREATER(worker->longest_shared_read, threads->shared_read);
    threads->shared_read = 0;
}

static void on_barrier_reached(const struct observer *self, struct wave *wave,
                               struct decoded_op *op) {
    (void)op;
    end_shared_read(self, wave);
}

static void on_barrier_opens(const struct observer *self, struct block *block) {
    struct wave **first = block->waves;
    while ((*first)->history.state != WAVE_AT_BARRIER)
        first++;
    counts_for(self, *first, (*first)->history.barrier->op)->barriers++;
}

static void on_wave_ends(const struct observer *self, struct wave *wave) {
    struct worker_counts *worker = worker_state_of(self, wave->worker);
    const struct wave_counts *threads = wave_state_of(self, wave);
    worker->threads_loading += lanes_in(threads->loading);
    worker->threads_storing += lanes_in(threads->storing);
    uint32_t most = 0;
    uint64_t all = 0;
    EACH_LANE(lane) {
        most = GREATER(most, threads->bytes_moved[lane]);
        all += threads->bytes_moved[lane];
    }
    struct block_counts *block = block_state_of(self, wave->block);
    block->bytes_moved += all;
    worker->busiest_thread_bytes = GREATER(worker->busiest_thread_bytes, most);
    worker->busiest_block_bytes = GREATER(worker->busiest_block_bytes, block->bytes_moved);
    end_shared_read(self, wave);
}

static void on_launch_ends(const struct observer *self, struct launch *launch) {
    for (unsigned i = 0; i < launch->worker_count; i++) {
        struct worker_counts *worker = worker_state_of(self, &launch->workers[i]);
        ARRAY_FREE(worker->site_counts);
    }
}

const struct observer_type counts_observer = {
    .state = {.worker = sizeof(struct worker_counts),
              .block = sizeof(struct block_counts),
              .wave = sizeof(struct wave_counts)},
    .launch_ends = on_launch_ends,
    .wave_ends = on_wave_ends,
    .instruction = on_instruction,
    .access = {[GLOBAL_MEMORY] = on_global_access, [SHARED_MEMORY] = on_shared_access},
    .barrier_reached = on_barrier_reached,
    .barrier_opens = on_barrier_opens,
};

const struct worker_counts *counts_of_worker(const struct worker *worker) {
    const struct observer *self = device_find_observer(worker->launch->device, &counts_observer);
    assert(self);
    return worker_state_of(self, worker);
}
