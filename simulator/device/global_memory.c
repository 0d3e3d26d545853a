/* Accesses to global memory. The quick way and the full way each make a plan, which is a list of
 * runs of lanes with the allocation of each. carry_out() does the rest for both. */
#include "simulator/device/access.h"

#include "simulator/device/buffer_use.h"
#include "simulator/device/dispatch.h"
#include "simulator/device/granule_lock.h"
#include "simulator/device/region.h"
#include "simulator/device/undo.h"
#include "simulator/device/written.h"

/* It is made before any data moves, since a result may overwrite the registers that hold the
 * addresses. The fields mean what they do in `struct access_event`. */
struct plan {
    lane_mask lanes, outside;
    uint64_t low, end;
    unsigned count;
    struct global_run runs[LANES];
};

static struct region region_of(const struct allocation *allocation) {
    return (struct region){allocation->bytes, allocation->written, allocation};
}

/* `full` is NULL on the quick way, where no value is undefined and all that is read was written. */
ALWAYS_INLINE void move_run(const struct global_run *part, enum touch touch, unsigned bytes,
                            uint32_t (*rows)[LANES], struct access *full) {
    const struct allocation *allocation = part->allocation;
    uint64_t offset = (uint64_t)part->offset;
    if (full) {
        struct region region = region_of(allocation);
        region_access(&region, full, part->run, offset);
    } else if (touch == TOUCH_WRITE) {
        run_write(part->run, bytes, rows, allocation->bytes + offset);
        written_mark(allocation->written, offset, run_bytes(part->run, bytes));
    } else {
        run_read(part->run, bytes, rows, allocation->bytes + offset);
    }
}

/* Moves the data, keeps what a store overwrites, and tells the observers. `count` is the plan's,
 * given apart so that the loop disappears where it is a constant. */
ALWAYS_INLINE void carry_out(struct wave *wave, struct decoded_op *op, enum touch touch,
                             unsigned bytes, uint32_t (*rows)[LANES], const struct plan *plan,
                             unsigned count, struct access *full) {
    struct launch *launch = wave->launch;
    const lane_mask lanes = plan->lanes, outside = full ? plan->outside : 0;
    bool keeps = touch >= TOUCH_ATOMIC && launch->checks,
         locks = keeps && launch->schedule.parallel;
    struct granule_locks held;
    if (locks)
        granule_locks_take(&held, plan->runs, count, outside, bytes);
    uint8_t previous[LANES * WIDEST_ACCESS];
    lane_mask overwrote = 0;
    for (const struct global_run *part = plan->runs; part < plan->runs + count; part++) {
        struct run run = part->run;
        if (outside >> run.lane & 1)
            continue;
        uint64_t offset = (uint64_t)part->offset, size = run_bytes(run, bytes);
        buffer_note_use(&wave->worker->buffers.items[part->buffer], touch, bytes, run, offset);
        if (keeps && undo_before_store(launch, part->allocation, offset, size) &&
            touch == TOUCH_WRITE) {
            run_copy(run, bytes, previous + run.lane * bytes, part->allocation->bytes + offset);
            overwrote |= run_lanes(run);
        }
        move_run(part, touch, bytes, rows, full);
    }
    wave_charge_runs(wave, count);
    wave->history.effects += lanes && (touch == TOUCH_READ || touch == TOUCH_WRITE);
    struct access_event event = {.wave = wave,
                                 .touch = touch,
                                 .bytes = (uint8_t)bytes,
                                 .lanes = lanes,
                                 .outside = outside,
                                 .values = rows,
                                 .operands = full ? full->data : NULL,
                                 .overwrote = overwrote,
                                 .previous = previous,
                                 .updated = full ? full->updated & lanes : 0,
                                 .global = {plan->runs, count, plan->low, plan->end}};
    notify_access(GLOBAL_MEMORY, op, &event);
    if (locks)
        granule_locks_drop(&held);
}

ALWAYS_INLINE void plan_begin(struct plan *plan) {
    plan->lanes = plan->outside = plan->end = plan->count = 0;
    plan->low = UINT64_MAX;
}

ALWAYS_INLINE void plan_cover(struct plan *plan, uint64_t address, uint64_t size) {
    plan->low = LESSER(plan->low, address);
    plan->end = GREATER(plan->end, address + size);
}

/* The full way: each run is looked up by itself, and may lie anywhere. */

/* Hardware notices nothing until an access leaves the mapped pages. */
static void miss_as_on_hardware(struct access *access, struct run run, uint64_t address,
                                const struct allocation *near) {
    struct wave *wave = access->wave;
    if (near && !near->freed && near->kind != MEMORY_REGISTERED &&
        launch_reaches(wave->launch, near) &&
        address - near->address + MEMORY_SLACK <=
            near->size + 2 * MEMORY_SLACK - WIDEST_SCALAR_ACCESS) {
        struct region region = {.bytes = near->bytes - MEMORY_SLACK, .allocation = near};
        region_access(&region, access, run, address - near->address + MEMORY_SLACK);
        return;
    }
    uint64_t none = 0;
    atomic_compare_exchange_strong(&wave->launch->faulted_page, &none, address | 0xfff);
    wave->launch->schedule.halt = HALT_LAUNCH;
    wave->history.halted = true;
    access_deny(access, run_lanes(run));
}

static void note_miss(struct access *access, struct run run, uint64_t address,
                      const struct allocation *near) {
    struct wave *wave = access->wave;
    const struct instruction *instruction = &access->op->instruction;
    struct incident incident = {.type = !near         ? INCIDENT_NOWHERE
                                        : near->freed ? INCIDENT_FREED
                                        : !launch_reaches(wave->launch, near)
                                            ? INCIDENT_OTHER_GPU
                                            : INCIDENT_BEYOND_BUFFER,
                                .site = wave_site(wave, access->op),
                                .touch = access->touch,
                                .allocation = near,
                                .offset = (int64_t)(address - (near ? near->address : 0)),
                                .bytes = access->bytes};
    /* The optimiser widens a scalar load if it knows that the extra bytes lie in the same page. */
    incident.doubtful = !wave->launch->strict && incident.type == INCIDENT_BEYOND_BUFFER &&
                        instruction->action == ACTION_SCALAR_LOAD &&
                        instruction->memory.bytes > sizeof(double);
    incident_note(wave, run_lanes(run), &incident);
    access_deny(access, run_lanes(run));
}

/* For a lane that lies in no live allocation. */
__attribute__((cold)) static void plan_miss(struct plan *plan, struct access *access,
                                            struct run run) {
    const struct launch *launch = access->wave->launch;
    uint64_t address = access_address(access, run.lane);
    struct allocation *near = memory_near(launch->device, address);
    struct allocation *programs = near && near->kind != MEMORY_INTERNAL ? near : NULL;
    if (launch->checks)
        note_miss(access, run, address, programs);
    else
        miss_as_on_hardware(access, run, address, near);
    if (!programs) {
        wave_charge_runs(access->wave, 1);
        return;
    }
    plan->outside |= run_lanes(run);
    plan->runs[plan->count++] = (struct global_run){
        .allocation = programs, .offset = (int64_t)(address - programs->address), .run = run};
}

/* Observers do not hear of the driver's own structures, and no copy of them is kept. */
static void access_internal(struct access *access, struct run run,
                            const struct allocation *allocation, uint64_t address) {
    if (access->touch != TOUCH_READ) {
        access->wave->launch->schedule.undoable = false;
        dispatch_note_touch(access->wave, address, access->touch,
                            access->data ? access->data[0][run.lane] : 0);
    }
    struct region region = region_of(allocation);
    region_access(&region, access, run, address - allocation->address);
    wave_charge_runs(access->wave, 1);
}

/* Returns false unless one live allocation holds all of the run. */
static inline bool plan_run(struct plan *plan, struct access *access, struct run run) {
    struct worker *worker = access->wave->worker;
    uint64_t address = access_address(access, run.lane), size = run_bytes(run, access->bytes);
    const struct buffer_use *buffer = buffer_holding(worker, access->op, address, size);
    if (!buffer)
        return false;
    struct allocation *allocation = buffer->allocation;
    if (allocation->kind == MEMORY_INTERNAL) {
        access_internal(access, run, allocation, address);
        return true;
    }
    if (access->tainted && access->touch == TOUCH_WRITE && !allocation->leftovers &&
        taint_whole(&access->taints[0]) & run_lanes(run))
        allocation->leftovers = access->taints[0].site;
    plan->lanes |= run_lanes(run);
    plan_cover(plan, address, size);
    plan->runs[plan->count++] =
        (struct global_run){allocation, (int64_t)(address - allocation->address), run,
                            (uint32_t)(buffer - worker->buffers.items)};
    return true;
}

void global_memory_access(struct access *access, lane_mask lanes) {
    assert(access->touch != TOUCH_ATOMIC || !access->wave->launch->schedule.parallel);
    struct plan plan;
    plan_begin(&plan);
    for (struct runs runs =
             runs_find(access->low, access->high, lanes, access->bytes, access->touch);
         runs.left;) {
        struct run run = runs_next(&runs);
        if (plan_run(&plan, access, run))
            continue;
        EACH_LANE_IN(lane, run_lanes(run)) {
            struct run one = {.lane = (uint8_t)lane, .count = 1};
            if (!plan_run(&plan, access, one))
                plan_miss(&plan, access, one);
        }
    }
    assert(plan.count <= LANES && !(plan.lanes & plan.outside));
    if (plan.count)
        carry_out(access->wave, access->op, access->touch, access->bytes,
                  access_event_of(access).values, &plan, plan.count, access);
    if (plan.lanes)
        access_note_polling(access, plan.low);
}

/* The quick way: all lanes add their own 32 bits to one base, and lie in one device buffer. */

/* Whether each lane's element directly follows that of the lane before. */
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

/* The plan comes with each run's distance from `base` as its offset, and `low` and `end` likewise.
 * This finds the buffer, completes the plan and carries it out. */
ALWAYS_INLINE bool try_plan(struct wave *wave, struct decoded_op *op, enum touch touch,
                            uint64_t base, struct plan *plan, unsigned count) {
    const struct instruction *instruction = &op->instruction;
    unsigned bytes = instruction->memory.bytes;
    bool stores = touch == TOUCH_WRITE;
    plan->low += base;
    plan->end += base;
    const struct buffer_use *buffer =
        buffer_holding(wave->worker, op, plan->low, plan->end - plan->low);
    if (!buffer || buffer->allocation->kind != MEMORY_DEVICE)
        return false;
    struct allocation *allocation = buffer->allocation;
    for (struct global_run *part = plan->runs; part < plan->runs + count; part++) {
        part->allocation = allocation;
        part->buffer = (uint32_t)(buffer - wave->worker->buffers.items);
        part->offset += (int64_t)(base - allocation->address);
        if (!stores && !written_covers(allocation->written, (uint64_t)part->offset,
                                       run_bytes(part->run, bytes)))
            return false;
    }
    carry_out(wave, op, touch, bytes,
              &wave->registers.vgpr[stores ? instruction->src[1].index : instruction->dst.index],
              plan, count, NULL);
    return true;
}

__attribute__((noinline)) static bool try_runs(struct wave *wave, struct decoded_op *op,
                                               lane_mask lanes, enum touch touch, uint64_t base) {
    unsigned bytes = op->instruction.memory.bytes;
    const uint32_t *distances = wave->registers.vgpr[op->instruction.src[0].index];
    if (base & (bytes - 1))
        return false;
    struct plan plan;
    plan_begin(&plan);
    plan.lanes = lanes;
    for (struct runs runs = runs_find(distances, NULL, lanes, bytes, touch); runs.left;
         plan.count++) {
        struct run run = plan.runs[plan.count].run = runs_next(&runs);
        plan.runs[plan.count].offset = distances[run.lane];
        plan_cover(&plan, distances[run.lane], run_bytes(run, bytes));
    }
    return touch == TOUCH_WRITE ? try_plan(wave, op, TOUCH_WRITE, base, &plan, plan.count)
                                : try_plan(wave, op, TOUCH_READ, base, &plan, plan.count);
}

bool global_memory_try_quickly(struct wave *wave, struct decoded_op *op, lane_mask lanes) {
    const struct instruction *instruction = &op->instruction;
    enum touch touch = instruction->action == ACTION_STORE ? TOUCH_WRITE : TOUCH_READ;
    unsigned bytes = instruction->memory.bytes;
    const uint32_t *distances = wave->registers.vgpr[instruction->src[0].index];
    uint64_t base;
    if (wave->history.next_store_is_atomic ||
        !find_base(&wave->registers, instruction, lanes, &base))
        return false;
    if (lanes != ALL_LANES || (base + distances[0]) & (bytes - 1) || !is_dense(distances, bytes))
        return try_runs(wave, op, lanes, touch, base);
    struct plan plan;
    plan.lanes = ALL_LANES;
    plan.runs[0].run = (struct run){.count = LANES};
    plan.runs[0].offset = distances[0];
    plan.low = distances[0];
    plan.end = plan.low + LANES * bytes;
    return touch == TOUCH_WRITE ? try_plan(wave, op, TOUCH_WRITE, base, &plan, 1)
                                : try_plan(wave, op, TOUCH_READ, base, &plan, 1);
}
