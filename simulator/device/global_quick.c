/* The quick way to global memory: all lanes add their own 32 bits to one base, and lie in one
 * buffer. A few long runs are moved as ranges, and anything else lane by lane. */
#include "simulator/device/global_plan.h"

#include "simulator/device/swap_loop.h"
#include "simulator/device/turn.h"

enum { MOST_RUNS = 8 };

/* Whether each lane's element directly follows that of the lane before. */
ALWAYS_INLINE bool is_dense(const uint32_t *distances, unsigned bytes) {
    alignas(64) uint32_t dense[LANES];
    EACH_LANE(lane)
        dense[lane] = distances[0] + (lane << __builtin_ctz(bytes));
    return lanes_equal(distances, dense) && dense[LANES - 1] > dense[0] && !(bytes & (bytes - 1));
}

/* Adds the upper half of the lanes' addresses to the base. False if the lanes differ in it. */
ALWAYS_INLINE bool add_upper_half(const uint32_t *high, lane_mask lanes, uint64_t *base) {
    if (!high)
        return true;
    *base += (uint64_t)high[__builtin_ctzll(lanes)] << 32;
    return lanes_are_alike(high, lanes);
}

/* The host's writes to managed memory cannot be seen, so there the poison may mean unwritten. */
__attribute__((noinline)) static bool may_hold_poison(const struct allocation *allocation,
                                                      uint64_t offset, uint64_t size) {
    const uint32_t *dwords = (const uint32_t *)allocation->bytes;
    uint32_t found = 0;
    for (uint64_t i = offset / DWORD_BYTES; i <= (offset + size - 1) / DWORD_BYTES; i++)
        found |= dwords[i] == UINT32_MAX / UINT8_MAX * MEMORY_POISON;
    return found;
}

ALWAYS_INLINE bool is_all_written(const struct allocation *allocation) {
    return allocation->kind != MEMORY_MANAGED && written_is_whole(allocation->written);
}

ALWAYS_INLINE bool is_written(const struct allocation *allocation, uint64_t offset, uint64_t size) {
    return RARELY(allocation->kind == MEMORY_MANAGED)
               ? !may_hold_poison(allocation, offset, size)
               : written_covers(allocation->written, offset, size);
}

/* The plan comes with `low` and `end` as distances from `base`. This finds their buffer, and makes
 * them addresses. */
ALWAYS_INLINE struct buffer_use *place(struct wave *wave, struct decoded_op *op, uint64_t base,
                                       struct global_plan *plan) {
    plan->low += base;
    plan->end += base;
    struct buffer_use *buffer = buffer_holding(wave->worker, op, plan->low, plan->end - plan->low);
    if (!buffer || buffer->allocation->kind == MEMORY_INTERNAL)
        return NULL;
    plan->is_apart = buffer->touches != NULL;
    plan->row.allocation = buffer->allocation;
    plan->row.buffer = (uint32_t)(buffer - wave->worker->buffers.items);
    plan->row.base = base - buffer->allocation->address;
    return buffer;
}

ALWAYS_INLINE void judge_marks(const struct marking *marking, struct wave *wave,
                               const struct global_plan *plan, const uint32_t *offsets,
                               lane_mask lanes, unsigned bytes) {
    struct allocation *allocation = marking->map->allocation;
    bool met = marking->clashes;
    if (allocation->habits.is_updated_in_place) {
        const struct marking found = *marking; /* or the original would have to lie in memory */
        met = !touch_map_follow_owners(
            &found, wave,
            &(struct elements){offsets, plan->row.base, plan->low, plan->end, lanes, bytes});
    }
    if (RARELY(met))
        speculation_fail(wave->launch, allocation, LESSON_MET);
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
    if (buffer->touches && plan_may_mark(wave->launch, buffer, touch, bits)) {
        struct marking marking = touch_map_begin(buffer->touches, wave->launch, site);
        for (const struct global_run *part = runs; part < runs + count; part++) {
            touch_map_mark(&marking, mark_of(touch), (uint64_t)part->offset,
                           run_bytes(part->run, bytes));
            marking.repeats |= part->run.uniform;
        }
        judge_marks(&marking, wave, plan, at->low, lanes, bytes);
    }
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

/* Lane by lane */

/* Gives the plan its row, in which the idle lanes repeat an active one. NULL unless the launch
 * speculates on the one buffer that holds them all. */
ALWAYS_INLINE struct buffer_use *plan_row(struct global_plan *plan, struct wave *wave,
                                          struct decoded_op *op, const uint32_t *distances,
                                          uint64_t base, lane_mask lanes) {
    uint32_t *offsets = plan->row.offsets, low = UINT32_MAX, high = 0, bits = 0;
    unsigned bytes = op->instruction.memory.bytes;
    lanes_fill_idle(offsets, distances, lanes);
    EACH_LANE(lane) {
        low = LESSER(low, offsets[lane]);
        high = GREATER(high, offsets[lane]);
        bits |= offsets[lane] + (uint32_t)base;
    }
    plan->count = 0;
    plan->low = low;
    plan->end = (uint64_t)high + bytes;
    plan->bits = bits | bytes;
    struct buffer_use *buffer = place(wave, op, base, plan);
    return buffer && buffer->touches ? buffer : NULL;
}

static bool lanes_are_written(const struct global_plan *plan, lane_mask lanes, unsigned bytes) {
    if (is_all_written(plan->row.allocation))
        return true;
    if (plan->end - plan->low == bytes)
        lanes &= -lanes;
    EACH_LANE_IN(lane, lanes)
        if (!is_written(plan->row.allocation, plan->row.base + plan->row.offsets[lane], bytes))
            return false;
    return true;
}

/* An element that is aligned to its size lies within one entry of the map. */
ALWAYS_INLINE void mark_lanes(struct marking *marking, enum mark mark,
                              const struct global_plan *plan, lane_mask lanes, unsigned bytes) {
    const uint64_t base = plan->row.base;
    if (RARELY(plan->bits & (bytes - 1))) {
        EACH_LANE_IN(lane, lanes)
            touch_map_mark(marking, mark, base + plan->row.offsets[lane], bytes);
        return;
    }
    const unsigned shift = marking->map->cell_shift;
    const uint64_t cells = (UINT64_C(1) << (bytes >> shift)) - 1;
    /* Lanes that lie close together are gathered, since marks of one entry wait for each other. */
    uint64_t index = (base + plan->row.offsets[__builtin_ctzll(lanes)]) >> shift, gathered = 0,
             twice = 0;
    index /= TOUCH_CELLS;
    EACH_LANE_IN(lane, lanes) {
        uint64_t cell = (base + plan->row.offsets[lane]) >> shift,
                 more = cells << cell % TOUCH_CELLS;
        if (cell / TOUCH_CELLS != index) {
            touch_map_mark_cells(marking, mark, index, gathered);
            index = cell / TOUCH_CELLS;
            gathered = 0;
        }
        twice |= gathered & more;
        gathered |= more;
    }
    touch_map_mark_cells(marking, mark, index, gathered);
    marking->repeats |= twice;
    marking->clashes |= mark == MARK_WRITE ? twice : 0;
}

/* Whether every cell between the lanes bears this mark, from this site or a lower one. A small
 * table that all threads use soon does. */
ALWAYS_INLINE bool is_marked_already(const struct marking *marking, enum mark mark,
                                     const struct global_plan *plan) {
    enum { FEW_ENTRIES = 16 };
    const struct touch_map *map = marking->map;
    uint64_t start = map->allocation->address,
             first = ((plan->low - start) >> map->cell_shift) / TOUCH_CELLS,
             last = ((plan->end - 1 - start) >> map->cell_shift) / TOUCH_CELLS;
    if (last - first >= FEW_ENTRIES || map->allocation->habits.is_updated_in_place)
        return false;
    for (const struct touched_cells *entry = &map->table[first]; entry <= &map->table[last];
         entry++)
        if (entry->generation != map->generation || ~entry->marks[mark] ||
            marking->site < entry->sites[mark != MARK_READ])
            return false;
    return true;
}

ALWAYS_INLINE void keep_lanes(struct launch *launch, const struct global_plan *plan,
                              lane_mask lanes, unsigned bytes) {
    enum { FEW_GRANULES = 8 };
    struct allocation *allocation = plan->row.allocation;
    uint64_t low = plan->low - allocation->address, size = plan->end - plan->low;
    if (size <= FEW_GRANULES * GRANULE_BYTES && undo_has_kept(launch, allocation, low, size))
        return;
    EACH_LANE_IN(lane, lanes)
        undo_before_unlocked_store(launch, allocation, plan->row.base + plan->row.offsets[lane],
                                   bytes);
}

ALWAYS_INLINE void gather(uint32_t (*restrict rows)[LANES], const uint8_t *restrict from,
                          const uint32_t *restrict offsets, unsigned bytes) {
    EACH_LANE(lane)
        for (unsigned at = 0; at < bytes; at += DWORD_BYTES)
            rows[at / DWORD_BYTES][lane] = part_at(from + offsets[lane] + at, bytes);
}

ALWAYS_INLINE void scatter(uint8_t *restrict to, uint32_t (*restrict rows)[LANES],
                           const uint32_t *restrict offsets, lane_mask lanes, unsigned bytes) {
    EACH_LANE_IN(lane, lanes)
        for (unsigned at = 0; at < bytes; at += DWORD_BYTES)
            memcpy(to + offsets[lane] + at, &rows[at / DWORD_BYTES][lane],
                   LESSER(bytes, DWORD_BYTES));
}

/* The base may lie outside the buffer, so the sum is no pointer until an offset is added. */
static uint8_t *bytes_at_base(const struct global_plan *plan) {
    return (uint8_t *)((uintptr_t)plan->row.allocation->bytes + plan->row.base);
}

static void load_lanes(const struct global_plan *plan, uint32_t (*rows)[LANES], lane_mask lanes,
                       unsigned bytes) {
    alignas(64) uint32_t all[WIDEST_ACCESS / DWORD_BYTES][LANES];
    uint32_t(*to)[LANES] = lanes == ALL_LANES ? rows : all;
    switch (bytes) {
#define X(size) \
    case size: gather(to, bytes_at_base(plan), plan->row.offsets, size); break;
        EACH_ACCESS_SIZE(X)
#undef X
    }
    for (unsigned dword = 0; to == all && dword * DWORD_BYTES < bytes; dword++)
        lanes_merge(rows[dword], all[dword], lanes);
}

static void store_lanes(const struct global_plan *plan, uint32_t (*rows)[LANES], lane_mask lanes,
                        unsigned bytes) {
    switch (bytes) {
#define X(size) \
    case size: scatter(bytes_at_base(plan), rows, plan->row.offsets, lanes, size); break;
        EACH_ACCESS_SIZE(X)
#undef X
    }
    struct written_map *written = plan->row.allocation->written;
    EACH_LANE_IN(lane, written_is_whole(written) ? 0 : lanes)
        written_mark_bits(written, plan->row.base + plan->row.offsets[lane], bytes);
}

ALWAYS_INLINE void note_row(struct buffer_use *buffer, const struct global_plan *plan,
                            enum touch touch, lane_mask lanes, unsigned bytes) {
    uint64_t start = buffer->allocation->address;
    buffer_note_use(buffer, touch, bytes, (unsigned)__builtin_popcountll(lanes), plan->low - start,
                    plan->end - start);
}

ALWAYS_INLINE bool try_lanes(struct wave *wave, struct decoded_op *op, enum touch touch,
                             const struct quick_access *at, uint64_t base, struct runs runs) {
    lane_mask lanes = runs.left;
    unsigned bytes = op->instruction.memory.bytes;
    struct global_plan plan;
    struct buffer_use *buffer = plan_row(&plan, wave, op, at->low, base, lanes);
    if (!buffer)
        return try_listed_runs(wave, op, at, base, runs);
    struct site *site = wave_site(wave, op);
    if (touch == TOUCH_READ &&
        (speculation_reads_for_swap(wave->launch, site) || !lanes_are_written(&plan, lanes, bytes)))
        return false;
    if (touch == TOUCH_WRITE) {
        keep_lanes(wave->launch, &plan, lanes, bytes);
        store_lanes(&plan, at->rows, lanes, bytes);
    } else {
        load_lanes(&plan, at->rows, lanes, bytes);
    }
    if (plan_may_mark(wave->launch, buffer, touch, plan.bits)) {
        struct marking marking = touch_map_begin(buffer->touches, wave->launch, site);
        if (touch == TOUCH_WRITE || !is_marked_already(&marking, MARK_READ, &plan))
            mark_lanes(&marking, mark_of(touch), &plan, lanes, bytes);
        judge_marks(&marking, wave, &plan, plan.row.offsets, lanes, bytes);
    }
    note_row(buffer, &plan, touch, lanes, bytes);
    struct access_event event = event_for(wave, site, touch, lanes, at, bytes);
    plan_finish(&plan, &event);
    return true;
}

__attribute__((noinline)) static bool try_any_pattern(struct wave *wave, struct decoded_op *op,
                                                      lane_mask lanes,
                                                      const struct quick_access *at,
                                                      uint64_t base) {
    enum touch touch = op->instruction.action == ACTION_STORE ? TOUCH_WRITE : TOUCH_READ;
    struct runs runs =
        runs_find(at->low, (uint32_t)base, NULL, lanes, op->instruction.memory.bytes, touch);
    if (__builtin_popcountll(lanes & ~runs.continuing & ~runs.repeating) <= MOST_RUNS)
        return try_listed_runs(wave, op, at, base, runs);
    return touch == TOUCH_WRITE ? try_lanes(wave, op, TOUCH_WRITE, at, base, runs)
                                : try_lanes(wave, op, TOUCH_READ, at, base, runs);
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

/* Atomics */

/* Returns false if the wavefront has been stopped instead. */
static bool update_lanes(struct access *access, const struct global_plan *plan, lane_mask lanes) {
    struct wave *wave = access->wave;
    bool logs =
        access->is_unused && !turn_is_held(wave->worker) && turn_has_room_in_log(wave->worker);
    if (!logs && !turn_take_or_stop(wave))
        return false;
    keep_lanes(wave->launch, plan, lanes, access->bytes);
    struct atomic_row row = {.operation = access->operation,
                             .size = access->bytes,
                             .bytes = bytes_at_base(plan),
                             .offsets = plan->row.offsets,
                             .lanes = lanes,
                             .data = access->data,
                             .data2 = access->data2,
                             .result = access->is_unused ? NULL : access->result,
                             .updated = lanes};
    if (logs)
        turn_log(wave->worker, &row);
    else
        turn_carry_out(wave->worker, &row);
    access->updated |= row.updated;
    wave->history.effects += access->is_unused ? 0 : row.changes;
    return true;
}

/* Likewise. */
static bool read_guesses(struct access *access, const struct global_plan *plan, lane_mask lanes) {
    if (!swap_loop_await_guess(access->wave, wave_site(access->wave, access->op)))
        return false;
    load_lanes(plan, access->result, lanes, access->bytes);
    return true;
}

bool global_memory_try_atomic(struct access *access, lane_mask lanes) {
    struct wave *wave = access->wave;
    struct decoded_op *op = access->op;
    uint64_t base = 0;
    struct global_plan plan;
    struct buffer_use *buffer = op->instruction.action != ACTION_STORE &&
                                        op->instruction.memory.bytes == access->bytes &&
                                        add_upper_half(access->high, lanes, &base)
                                    ? plan_row(&plan, wave, op, access->low, base, lanes)
                                    : NULL;
    if (!buffer || plan.bits & (access->bytes - 1) ||
        access_may_await_host(access, buffer->allocation) ||
        !lanes_are_written(&plan, lanes, access->bytes))
        return false;
    if (!(access->touch == TOUCH_READ ? read_guesses : update_lanes)(access, &plan, lanes))
        return true;
    struct access_event event = access_event_of(access);
    event.site = wave_site(wave, op);
    event.lanes = lanes;
    event.updated = access->updated & lanes;
    if (plan_may_mark(wave->launch, buffer, TOUCH_ATOMIC, plan.bits)) {
        struct marking marking = touch_map_begin(buffer->touches, wave->launch, event.site);
        if (!is_marked_already(&marking, MARK_ATOMIC, &plan))
            mark_lanes(&marking, MARK_ATOMIC, &plan,
                       plan.end - plan.low > access->bytes ? lanes : 1, access->bytes);
        if (marking.clashes)
            speculation_fail(wave->launch, buffer->allocation, LESSON_SHARED);
    }
    note_row(buffer, &plan, access->touch, lanes, access->bytes);
    plan_finish(&plan, &event);
    access_note_polling(access, plan.low);
    return true;
}
