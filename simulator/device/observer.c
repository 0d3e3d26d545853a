/* Keeping a device's observers, and laying out their states. */
#include "simulator/device/observer.h"

#include "simulator/device/state.h"

/* Two workers never write to one cache line. */
enum { STATE_ALIGNMENT = 16, CACHE_LINE = 64 };

/* Returns the offset of the room. */
static size_t make_room(size_t *total, size_t bytes, size_t alignment) {
    size_t offset = *total;
    *total += (bytes + alignment - 1) / alignment * alignment;
    return offset;
}

const struct observer *device_add_observer(struct device *device,
                                           const struct observer_type *type) {
    struct observers *all = &device->observers;
    assert(all->count < MOST_OBSERVERS);
    assert(device->memory.last_number == 0);
    struct observer *observer = &all->items[all->count];
    const struct state_sizes *sizes = &type->state;
    *observer = (struct observer){
        .on = *type,
        .type = type,
        .number = all->count++,
        .offsets = {.launch = make_room(&all->sizes.launch, sizes->launch, CACHE_LINE),
                    .worker = make_room(&all->sizes.worker, sizes->worker, CACHE_LINE),
                    .block = make_room(&all->sizes.block, sizes->block, STATE_ALIGNMENT),
                    .wave = make_room(&all->sizes.wave, sizes->wave, STATE_ALIGNMENT),
                    .block_tables =
                        make_room(&all->sizes.block_tables, sizes->block_tables, CACHE_LINE)},
        .device_state = sizes->device ? heap_zeroed(1, sizes->device) : NULL};
    if (type->instructions_on_request)
        observer->on.instruction = NULL;
    return observer;
}

const struct observer *device_find_observer(const struct device *device,
                                            const struct observer_type *type) {
    for (unsigned i = 0; i < device->observers.count; i++)
        if (device->observers.items[i].type == type)
            return &device->observers.items[i];
    return NULL;
}

void observers_free(struct device *device) {
    for (unsigned i = 0; i < device->observers.count; i++)
        free(device->observers.items[i].device_state);
}

static void append(const struct observer **list, const struct observer *observer) {
    while (*list)
        list++;
    *list = observer;
}

static void subscribe(struct listeners *listeners, const struct observer *observer) {
    append(listeners->all, observer);
#define X(event)            \
    if (observer->on.event) \
        append(listeners->event, observer);
    OBSERVER_EVENTS(X)
#undef X
    for (unsigned memory = 0; memory < MEMORIES; memory++)
        if (observer->on.access[memory])
            append(listeners->access[memory], observer);
    listeners->choose_blocks |= observer->on.watches_block != NULL;
}

/* The block gets a second list of listeners, which ends with a copy of the observer that has the
 * callback. */
void wave_hear_instructions(const struct observer *self, struct wave *wave, bool hear) {
    assert(self->type->instructions_on_request);
    struct block *block = wave->block;
    if (hear && !block->has_listeners_on_request) {
        block->has_listeners_on_request = true;
        block->observer_on_request = *self;
        block->observer_on_request.on.instruction = self->type->instruction;
        block->listeners_on_request = *block->listeners;
        append(block->listeners_on_request.instruction, &block->observer_on_request);
    }
    wave->listeners = hear ? &block->listeners_on_request : block->listeners;
}

const struct global_run *observers_end_of_runs(const struct access_event *event) {
    struct global_plan *plan = event->global;
    struct runs runs = {0};
    if (!plan->count)
        runs = runs_find(plan->row.offsets, (uint32_t)plan->row.base, NULL, event->lanes,
                         event->bytes, event->touch);
    while (runs.left) {
        struct run run = runs_next(&runs);
        plan->runs[plan->count++] = (struct global_run){
            plan->row.allocation, (int64_t)(plan->row.base + plan->row.offsets[run.lane]), run,
            plan->row.buffer};
    }
    return plan->runs + plan->count;
}

void observers_see_copy_to_host(const struct allocation *from, uint64_t offset, uint64_t size,
                                host_call call) {
    const struct observers *all = &from->device->observers;
    for (const struct observer *each = all->items; each < all->items + all->count; each++)
        if (each->on.copied_to_host)
            each->on.copied_to_host(each, from, offset, size, call);
}

bool observers_start_launch(struct launch *launch) {
    const struct observers *all = &launch->device->observers;
    size_t bytes = all->sizes.launch + launch->device->options.threads * all->sizes.worker;
    launch->observer_states = memset(heap_aligned(CACHE_LINE, bytes + CACHE_LINE), 0, bytes);
    launch->listeners = (struct listeners){0};
    bool in_order = false;
    for (const struct observer *observer = all->items; observer < all->items + all->count;
         observer++) {
        enum interest interest = observer->on.launch_starts
                                     ? observer->on.launch_starts(observer, launch)
                                     : INTEREST_ANY_ORDER;
        if (interest != INTEREST_NONE)
            subscribe(&launch->listeners, observer);
        in_order |= interest == INTEREST_IN_ORDER;
    }
    return in_order;
}

void observers_end_launch(struct launch *launch) {
    NOTIFY(&launch->listeners, launch_ends, launch);
    free(launch->observer_states);
    launch->observer_states = NULL;
}

uint8_t *observers_worker_states(const struct launch *launch, unsigned worker) {
    const struct state_sizes *sizes = &launch->device->observers.sizes;
    assert(worker < launch->device->options.threads);
    return launch->observer_states + sizes->launch + worker * sizes->worker;
}

const struct listeners *observers_of_block(struct block *block) {
    block->has_listeners_on_request = false;
    const struct listeners *of_launch = &block->launch->listeners;
    if (!of_launch->choose_blocks)
        return of_launch;
    block->own_listeners = (struct listeners){0};
    for (const struct observer *const *each = of_launch->all; *each; each++)
        if (!(*each)->on.watches_block || (*each)->on.watches_block(*each, block))
            subscribe(&block->own_listeners, *each);
    return &block->own_listeners;
}
