/* The shortcut to global memory: every lane of a load or store lies in one device buffer. */
#include "simulator/device/access.h"

#include "simulator/check/written.h"
#include "simulator/device/buffer_use.h"

/* The runs of an access, by their distance from a base. They are taken first, since the result may
 * overwrite the registers that hold the addresses. */
struct plan {
    uint64_t base, low, end;
    unsigned count;
    struct run runs[LANES];
    uint32_t distances[LANES];
};

ALWAYS_INLINE bool is_dense(const uint32_t *distances, unsigned bytes) {
    alignas(64) uint32_t dense[LANES];
    EACH_LANE(lane)
        dense[lane] = distances[0] + (lane << __builtin_ctz(bytes));
    return lanes_equal(distances, dense) && dense[LANES - 1] > dense[0] && !(bytes & (bytes - 1));
}

ALWAYS_INLINE bool is_uniform(const uint32_t *row) {
    alignas(64) uint32_t uniform[LANES];
    EACH_LANE(lane)
        uniform[lane] = row[0];
    return lanes_equal(row, uniform);
}

/* What each lane's low address register is added to. False if the lanes differ in that. */
ALWAYS_INLINE bool find_base(const struct registers *registers,
                             const struct instruction *instruction, lane_mask lanes,
                             uint64_t *base) {
    *base = (uint64_t)(int64_t)instruction->offset;
    if (instruction->src[2].kind == OPERAND_SCALAR) {
        *base += registers_pair(registers, instruction->src[2].index);
        return true;
    }
    const uint32_t *high = registers->vgpr[instruction->src[0].index + 1];
    uint32_t first = high[__builtin_ctzll(lanes)];
    *base += (uint64_t)first << 32;
    return is_uniform(high) || !(lanes & ~lanes_holding(high, first));
}

ALWAYS_INLINE void plan_runs(const uint32_t *distances, unsigned bytes, lane_mask lanes,
                             enum touch touch, struct plan *plan) {
    plan->count = 0;
    plan->low = UINT64_MAX;
    plan->end = 0;
    for (struct runs runs = runs_find(distances, NULL, lanes, bytes, touch); runs.left;
         plan->count++) {
        struct run run = plan->runs[plan->count] = runs_next(&runs);
        uint64_t low = plan->distances[plan->count] = distances[run.lane],
                 end = low + run_bytes(run, bytes);
        plan->low = low < plan->low ? low : plan->low;
        plan->end = end > plan->end ? end : plan->end;
    }
}

ALWAYS_INLINE bool is_written(const struct plan *plan, const struct allocation *allocation,
                              unsigned bytes) {
    for (unsigned i = 0; i < plan->count && !written_is_whole(allocation->written); i++)
        if (!written_covers(allocation->written,
                            plan->base + plan->distances[i] - allocation->address,
                            run_bytes(plan->runs[i], bytes)))
            return false;
    return true;
}

ALWAYS_INLINE void count(const struct race_access *race, struct step *step, lane_mask lanes,
                         const struct plan *plan) {
    struct segments segments;
    segments.count = 0;
    for (unsigned i = 0; i < plan->count; i++)
        counts_add_segments(&segments, plan->base + plan->distances[i],
                            run_bytes(plan->runs[i], race->bytes));
    counts_global(race, step, lanes, segments.count);
}

ALWAYS_INLINE bool carry_out(struct wave *wave, struct step *step, lane_mask lanes,
                             enum touch touch, unsigned bytes, const struct plan *plan) {
    const struct launch *launch = wave->launch;
    bool stores = touch == TOUCH_WRITE;
    struct buffer_use *buffer =
        buffer_holding(wave->worker, step, plan->base + plan->low, plan->end - plan->low);
    const struct allocation *allocation = buffer ? buffer->allocation : NULL;
    if (!allocation || allocation->kind != MEMORY_DEVICE ||
        (!stores && !is_written(plan, allocation, bytes)))
        return false;
    struct race_access race = {.wave = wave,
                               .site = wave_site(wave, step),
                               .allocation = allocation,
                               .shadow = allocation->shadow,
                               .memory = allocation->bytes,
                               .arena = &wave->worker->arena,
                               .generation = launch->generation,
                               .bytes = bytes,
                               .touch = touch,
                               .locking = launch->parallel};
    uint32_t(*rows)[LANES] =
        &wave->registers
             .vgpr[stores ? step->instruction.src[1].index : step->instruction.dst.index];
    uint64_t base = plan->base - allocation->address;
    for (unsigned i = 0; i < plan->count; i++) {
        struct run run = plan->runs[i];
        uint64_t offset = base + plan->distances[i];
        if (stores) {
            region_write(&race, run, rows, offset);
            written_mark(allocation->written, offset, run_bytes(run, bytes));
            continue;
        }
        run_read(run, bytes, rows, race.memory + offset);
        if (race.shadow)
            region_note_read(&race, run, offset);
    }
    wave->history.work += plan->count * RUN_WORK;
    buffer_note_use(buffer, &race, base + plan->low, base + plan->end,
                    (unsigned)__builtin_popcountll(lanes));
    if (stores)
        wave_remember_store(wave);
    else
        wave_remember_read(wave, race.site, plan->base + plan->low, plan->base + plan->end);
    if (launch->counts)
        count(&race, step, lanes, plan);
    return true;
}

__attribute__((noinline)) static bool access_runs(struct wave *wave, struct step *step,
                                                  lane_mask lanes, enum touch touch,
                                                  uint64_t base) {
    unsigned bytes = step->instruction.memory.bytes;
    struct plan plan;
    plan.base = base;
    plan_runs(wave->registers.vgpr[step->instruction.src[0].index], bytes, lanes, touch, &plan);
    return (base & (bytes - 1)) == 0 && carry_out(wave, step, lanes, touch, bytes, &plan);
}

bool access_global_quickly(struct wave *wave, struct step *step, lane_mask lanes) {
    const struct instruction *instruction = &step->instruction;
    enum touch touch = instruction->action == ACTION_STORE ? TOUCH_WRITE : TOUCH_READ;
    unsigned bytes = instruction->memory.bytes;
    const uint32_t *distances = wave->registers.vgpr[instruction->src[0].index];
    struct plan plan;
    if (wave->launch->watched || wave->history.next_store_is_atomic ||
        !find_base(&wave->registers, instruction, lanes, &plan.base))
        return false;
    if (lanes != ALL_LANES || (plan.base + distances[0]) & (bytes - 1) ||
        !is_dense(distances, bytes))
        return access_runs(wave, step, lanes, touch, plan.base);
    plan.count = 1;
    plan.runs[0] = (struct run){.count = LANES};
    plan.low = plan.distances[0] = distances[0];
    plan.end = plan.low + LANES * bytes;
    return touch == TOUCH_WRITE ? carry_out(wave, step, ALL_LANES, TOUCH_WRITE, bytes, &plan)
                                : carry_out(wave, step, ALL_LANES, TOUCH_READ, bytes, &plan);
}
