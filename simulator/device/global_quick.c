/* The quick way to global memory: all lanes add their own 32 bits to one base, and lie in one
 * buffer. A few long runs are moved as ranges, and anything else lane by lane. */
#include "simulator/device/global_row.h"

#include "simulator/device/turn.h"

/* Whether it is quicker lane by lane. */
static inline bool is_scattered(struct runs runs) {
    enum { MOST_RUNS = 8, MOST_SINGLE_LANES = 2 };
    lane_mask following = runs.continuing | runs.repeating;
    return __builtin_popcountll(runs.left & ~following) >
           (following ? MOST_RUNS : MOST_SINGLE_LANES);
}

/* Whether each lane's element directly follows that of the lane before. */
ALWAYS_INLINE bool is_dense(const uint32_t *distances, unsigned bytes) {
    alignas(64) uint32_t dense[LANES];
    EACH_LANE(lane)
        dense[lane] = distances[0] + (lane << __builtin_ctz(bytes));
    return lanes_equal(distances, dense) && dense[LANES - 1] > dense[0] && !(bytes & (bytes - 1));
}

ALWAYS_INLINE struct access_event event_for(struct wave *wave, struct site *site, enum touch touch,
                                            lane_mask lanes, const struct quick_access *at,
                                            unsigned bytes) {
    return (struct access_event){.wave = wave,
                                 .site = site,
                                 .touch = touch,
                                 .bytes = (uint8_t)bytes,
                                 .lanes = lanes,
                                 .values = at->rows};
}

/* Lane by lane */

enum attempt { ATTEMPT_DONE, ATTEMPT_NEEDS_RUNS, ATTEMPT_NEEDS_FULL_WAY };

ALWAYS_INLINE enum attempt try_lanes(struct wave *wave, struct decoded_op *op, enum touch touch,
                                     lane_mask lanes, const struct quick_access *at,
                                     uint64_t base) {
    unsigned bytes = op->instruction.memory.bytes;
    struct global_plan plan;
    struct buffer_use *buffer = plan_row(&plan, wave, op, at->low, base, lanes);
    if (!buffer)
        return ATTEMPT_NEEDS_RUNS;
    struct site *site = wave_site(wave, op);
    if (touch == TOUCH_READ &&
        (speculation_reads_for_swap(wave->launch, site) || !lanes_are_written(&plan, lanes, bytes)))
        return ATTEMPT_NEEDS_FULL_WAY;
    struct access_event event = event_for(wave, site, touch, lanes, at, bytes);
    if (touch == TOUCH_WRITE)
        keep_lanes(wave->launch, &plan, lanes, bytes);
    else
        load_lanes(&plan, at->rows, lanes, bytes);
    mark_row(buffer, &plan, &event, touch, lanes);
    if (touch == TOUCH_WRITE)
        store_lanes(&plan, at->rows, lanes, bytes);
    note_row(buffer, &plan, touch, lanes, bytes);
    plan_finish(&plan, &event);
    return ATTEMPT_DONE;
}

__attribute__((noinline)) static enum attempt
try_storing_lanes(struct wave *wave, struct decoded_op *op, lane_mask lanes,
                  const struct quick_access *at, uint64_t base) {
    return try_lanes(wave, op, TOUCH_WRITE, lanes, at, base);
}

/* Runs */

__attribute__((noinline)) static void store_under_locks(struct global_plan *plan,
                                                        struct access_event *event) {
    event->touch = TOUCH_WRITE;
    plan_carry_out(plan, plan->count, event, NULL);
}

/* The plan comes with `low` and `end` as distances from `base`, and so do the offsets of the runs.
 * Those are kept apart from it until the end, so that the compiler can hold a single one in
 * registers. */
ALWAYS_INLINE bool try_runs(struct wave *wave, struct decoded_op *op, enum touch touch,
                            lane_mask lanes, const struct quick_access *at, uint64_t base,
                            struct global_plan *plan, struct global_run *runs, unsigned count,
                            unsigned bytes) {
    const struct buffer_use *buffer = place(wave, op, base, plan);
    struct site *site = wave_site(wave, op);
    if (!buffer || (touch == TOUCH_READ && speculation_reads_for_swap(wave->launch, site)) ||
        (!buffer->touches && !turn_take_if_fenced(wave)))
        return false;
    if (touch == TOUCH_WRITE && buffer->touches &&
        RARELY(buffer->touches->sharing == SHARING_SAME_STORES))
        return try_storing_lanes(wave, op, lanes, at, base) == ATTEMPT_DONE;
    uint64_t bits = bytes;
    for (struct global_run *part = runs; part < runs + count; part++) {
        part->allocation = plan->row.allocation;
        part->buffer = plan->row.buffer;
        bits |= base + (uint64_t)part->offset;
        part->offset += (int64_t)plan->row.base;
        if (touch == TOUCH_READ &&
            !is_written(part->allocation, (uint64_t)part->offset, run_bytes(part->run, bytes)))
            return false;
    }
    if (buffer->touches && plan_may_mark(wave->launch, buffer, touch, bits))
        for (const struct global_run *part = runs; part < runs + count; part++)
            plan_mark_run(buffer->touches, wave, site, touch, part, bytes);
    bool takes_no_lock = touch == TOUCH_READ || buffer->touches;
    for (const struct global_run *part = runs; takes_no_lock && part < runs + count; part++)
        plan_move_run(wave, part, touch, bytes, at->rows, NULL, NULL);
    plan->count = count;
    plan->bits = bits;
    if (runs != plan->runs)
        plan->runs[0] = *runs;
    struct access_event event = event_for(wave, site, touch, lanes, at, bytes);
    if (takes_no_lock)
        plan_finish(plan, &event);
    else
        store_under_locks(plan, &event);
    return true;
}

ALWAYS_INLINE bool try_one_run(struct wave *wave, struct decoded_op *op, lane_mask lanes,
                               const struct quick_access *at, uint64_t base, struct run run,
                               unsigned bytes) {
    struct global_plan plan;
    struct global_run part = {.run = run, .offset = at->low[run.lane]};
    plan.low = at->low[run.lane];
    plan.end = plan.low + run_bytes(run, bytes);
    return op->instruction.action == ACTION_STORE
               ? try_runs(wave, op, TOUCH_WRITE, lanes, at, base, &plan, &part, 1, bytes)
               : try_runs(wave, op, TOUCH_READ, lanes, at, base, &plan, &part, 1, bytes);
}

__attribute__((noinline)) static bool try_listed_runs(struct wave *wave, struct decoded_op *op,
                                                      const struct quick_access *at, uint64_t base,
                                                      struct runs runs) {
    lane_mask lanes = runs.left;
    struct global_plan plan;
    plan.low = UINT64_MAX;
    plan.end = 0;
    unsigned count = 0;
    for (; runs.left; count++) {
        struct run run = plan.runs[count].run = runs_next(&runs);
        uint64_t distance = at->low[run.lane];
        plan.runs[count].offset = (int64_t)distance;
        plan.low = LESSER(plan.low, distance);
        plan.end = GREATER(plan.end, distance + run_bytes(run, op->instruction.memory.bytes));
    }
    return op->instruction.action == ACTION_STORE
               ? try_runs(wave, op, TOUCH_WRITE, lanes, at, base, &plan, plan.runs, count,
                          op->instruction.memory.bytes)
               : try_runs(wave, op, TOUCH_READ, lanes, at, base, &plan, plan.runs, count,
                          op->instruction.memory.bytes);
}

__attribute__((noinline)) static bool try_any_pattern(struct wave *wave, struct decoded_op *op,
                                                      lane_mask lanes,
                                                      const struct quick_access *at,
                                                      uint64_t base) {
    enum touch touch = op->instruction.action == ACTION_STORE ? TOUCH_WRITE : TOUCH_READ;
    struct runs runs =
        runs_find(at->low, (uint32_t)base, NULL, lanes, op->instruction.memory.bytes, touch);
    enum attempt attempt = ATTEMPT_NEEDS_RUNS;
    if (is_scattered(runs))
        attempt = touch == TOUCH_WRITE ? try_storing_lanes(wave, op, lanes, at, base)
                                       : try_lanes(wave, op, TOUCH_READ, lanes, at, base);
    return attempt == ATTEMPT_NEEDS_RUNS ? try_listed_runs(wave, op, at, base, runs)
                                         : attempt == ATTEMPT_DONE;
}

__attribute__((noinline)) static bool try_one_element(struct wave *wave, struct decoded_op *op,
                                                      lane_mask lanes,
                                                      const struct quick_access *at,
                                                      uint64_t base) {
    unsigned count = (unsigned)__builtin_popcountll(lanes);
    return try_one_run(wave, op, lanes, at, base,
                       (struct run){(uint8_t)__builtin_ctzll(lanes), (uint8_t)count, count > 1},
                       op->instruction.memory.bytes);
}

__attribute__((noinline)) static bool try_any_access(struct wave *wave, struct decoded_op *op,
                                                     lane_mask lanes,
                                                     const struct quick_access *at) {
    unsigned bytes = op->instruction.memory.bytes;
    uint64_t base = at->base;
    if (!add_upper_half(at->high, lanes, &base))
        return false;
    if (lanes == ALL_LANES && !((base + at->low[0]) & (bytes - 1)) && is_dense(at->low, bytes))
        return try_one_run(wave, op, ALL_LANES, at, base, (struct run){.count = LANES}, bytes);
    if (!(lanes & (lanes - 1)) || (lanes == ALL_LANES && op->instruction.action != ACTION_STORE &&
                                   lanes_are_alike(at->low, lanes)))
        return try_one_element(wave, op, lanes, at, base);
    return try_any_pattern(wave, op, lanes, at, base);
}

/* Whether the lanes make one row of dwords, which is the commonest access of all. */
ALWAYS_INLINE bool is_row(const struct quick_access *at) {
    const uint32_t *low = at->low, *high = at->high;
    if (low[LANES - 1] != low[0] + (uint64_t)(LANES - 1) * DWORD_BYTES ||
        (at->base + low[0]) % DWORD_BYTES)
        return false;
    alignas(64) uint32_t row[LANES], alike[LANES];
    EACH_LANE(lane)
        row[lane] = low[0] + lane * DWORD_BYTES;
    lanes_fill(alike, high ? high[0] : 0);
    return lanes_equal(low, row) && (!high || lanes_equal(high, alike));
}

bool global_memory_try_quickly(struct wave *wave, struct decoded_op *op, lane_mask lanes,
                               const struct quick_access *at) {
    if (wave->history.next_store_is_atomic)
        return false;
    bool done = lanes == ALL_LANES && op->instruction.memory.bytes == DWORD_BYTES && is_row(at)
                    ? try_one_run(wave, op, ALL_LANES, at,
                                  at->base + (at->high ? (uint64_t)at->high[0] << 32 : 0),
                                  (struct run){.count = LANES}, DWORD_BYTES)
                    : try_any_access(wave, op, lanes, at);
    if (done)
        wave_charge_access(wave, lanes);
    return done;
}

bool global_memory_try_scalar_load(struct wave *wave, struct decoded_op *op, lane_mask lanes,
                                   uint64_t address) {
    static const uint32_t zeros[LANES];
    const struct instruction *instruction = &op->instruction;
    alignas(64) uint32_t rows[WIDEST_ACCESS / DWORD_BYTES][LANES];
    if (instruction->memory.bytes > WIDEST_ACCESS || !lanes ||
        !global_memory_try_quickly(wave, op, lanes,
                                   &(struct quick_access){zeros, NULL, address, rows}))
        return false;
    for (unsigned dword = 0; dword < instruction->dst.dwords; dword++)
        wave->registers.sgpr[instruction->dst.index + dword] = rows[dword][__builtin_ctzll(lanes)];
    return true;
}
