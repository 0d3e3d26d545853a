/* The full way to global memory: each run of lanes is looked up by itself, and may lie anywhere. */
#include "simulator/device/global_plan.h"

#include "simulator/device/dispatch.h"
#include "simulator/device/hostcall.h"
#include "simulator/device/turn.h"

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
__attribute__((cold)) static void plan_miss(struct access_event *event, struct access *access,
                                            struct run run) {
    const struct launch *launch = access->wave->launch;
    uint64_t address = access_address(access, run.lane);
    struct allocation *near = memory_near(launch->device, address);
    struct allocation *programs = near && near->kind != MEMORY_INTERNAL ? near : NULL;
    if (launch->checks)
        note_miss(access, run, address, programs);
    else
        miss_as_on_hardware(access, run, address, near);
    wave_charge_runs(access->wave, 1);
    if (!programs)
        return;
    struct global_plan *plan = event->global;
    event->outside |= run_lanes(run);
    plan->bits |= address;
    plan->runs[plan->count++] = (struct global_run){
        .allocation = programs, .offset = (int64_t)(address - programs->address), .run = run};
}

/* Observers do not hear of the driver's own structures, and no copy of them is kept. */
static void access_internal(struct access *access, struct run run,
                            const struct allocation *allocation, uint64_t address) {
    if (access->touch != TOUCH_READ) {
        if (hostcall_buffer_holds(access->wave->launch->device, address)) {
            hostcall_access(access, run, address);
            return;
        }
        if (!speculation_allows_lasting_effect(access->wave))
            return;
        dispatch_note_touch(access->wave, address, access->touch,
                            access->data ? access->data[0][run.lane] : 0);
    }
    struct region region = {allocation->bytes, allocation->written, allocation};
    region_access(&region, access, run, address - allocation->address);
}

/* Returns false unless one live allocation holds all of the run. */
static inline bool plan_run(struct access_event *event, struct access *access, struct run run) {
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
    if (access_may_await_host(access, allocation)) {
        if (worker->launch->schedule.speculates && !speculation_allows_lasting_effect(access->wave))
            return true;
        worker->launch->schedule.may_await_host = true;
    }
    if (access->touch == TOUCH_WRITE)
        plan_note_leftovers(allocation, access, run_lanes(run));
    struct global_plan *plan = event->global;
    event->lanes |= run_lanes(run);
    plan->low = LESSER(plan->low, address);
    plan->end = GREATER(plan->end, address + size);
    plan->bits |= address;
    plan->is_apart &= buffer->touches != NULL;
    plan->runs[plan->count++] =
        (struct global_run){allocation, (int64_t)(address - allocation->address), run,
                            (uint32_t)(buffer - worker->buffers.items)};
    return true;
}

static void mark_runs(const struct access_event *event, enum touch touch) {
    struct launch *launch = event->wave->launch;
    EACH_RUN(part, event) {
        const struct buffer_use *buffer = event->outside >> part->run.lane & 1
                                              ? NULL
                                              : &event->wave->worker->buffers.items[part->buffer];
        if (!buffer || !buffer->touches ||
            !plan_may_mark(launch, buffer, touch, (uint64_t)part->offset | event->bytes))
            continue;
        plan_mark_run(buffer->touches, event->wave, event->site, touch, part, event->bytes);
        /* This way does not compare what is stored. */
        if (touch == TOUCH_WRITE && buffer->touches->sharing == SHARING_SAME_STORES)
            speculation_fail(launch, part->allocation, LESSON_OWNERS);
    }
}

static void access_runs(struct access *access, lane_mask lanes) {
    struct wave *wave = access->wave;
    struct global_plan plan;
    plan.low = UINT64_MAX;
    plan.end = plan.count = 0;
    plan.bits = access->bytes;
    plan.is_apart = true;
    struct access_event event = access_event_of(access);
    event.global = &plan;
    event.site = wave_site(wave, access->op);
    bool begins_swap =
        access->touch == TOUCH_READ && speculation_reads_for_swap(wave->launch, event.site);
    if ((begins_swap || access->touch == TOUCH_ATOMIC) && !turn_take_or_stop(wave))
        return;
    for (struct runs runs =
             runs_find(access->low, 0, access->high, lanes, access->bytes, access->touch);
         runs.left;) {
        struct run run = runs_next(&runs);
        if (plan_run(&event, access, run))
            continue;
        EACH_LANE_IN(lane, run_lanes(run)) {
            struct run one = {.lane = (uint8_t)lane, .count = 1};
            if (!plan_run(&event, access, one))
                plan_miss(&event, access, one);
        }
    }
    assert(plan.count <= LANES && !(event.lanes & event.outside));
    if (!plan.count || (!plan.is_apart && !turn_take_if_fenced(wave) && !turn_take_or_stop(wave)))
        return;
    mark_runs(&event, begins_swap ? TOUCH_ATOMIC : access->touch);
    plan_carry_out(&plan, plan.count, &event, access);
    if (event.lanes)
        access_note_polling(access, plan.low);
}

void global_memory_access(struct access *access, lane_mask lanes) {
    struct wave *wave = access->wave;
    wave_charge_access(wave, lanes);
    bool is_atomic = access->touch == TOUCH_ATOMIC ||
                     (access->touch == TOUCH_READ &&
                      speculation_reads_for_swap(wave->launch, wave_site(wave, access->op)));
    if (is_atomic
            ? !global_memory_try_atomic(access, lanes)
            : access->touch == TOUCH_COHERENT_READ || !global_memory_try_unwritten(access, lanes))
        access_runs(access, lanes);
}
