/* The requests that run kernels. */
#include "simulator/check/footprint.h"
#include "simulator/check/launch_record.h"
#include "simulator/device/state.h"
#include "simulator/loader/occupancy.h"
#include "simulator/server/delivery.h"
#include "simulator/server/mirror.h"
#include "simulator/server/probe.h"
#include "simulator/timing/timing.h"

#include <string.h>

/* The library has refused, with a finding, every launch that fails this. */
static bool fits(const struct gpu *gpu, const struct kernel *kernel,
                 const struct kernel_launch *launch) {
    double blocks = 1, threads = 1;
    for (size_t axis = 0; axis < sizeof(triple) / sizeof *launch->grid; axis++) {
        if ((uint64_t)launch->grid[axis] * launch->block[axis] - 1 >= UINT32_MAX)
            return false;
        blocks *= launch->grid[axis];
        threads *= launch->block[axis];
    }
    uint64_t shared = launch->dynamic_shared_bytes;
    return threads <= gpu->max_block_size && threads <= kernel->max_block_size &&
           shared + kernel->descriptor.group_segment_fixed_size <= gpu->shared_bytes &&
           (!launch->cooperative ||
            blocks <= gpu->compute_units *
                          occupancy_blocks_per_unit(gpu, kernel, (unsigned)threads, shared));
}

static struct launch *begin(struct server *server, const struct kernel_launch *wanted, bool timed,
                            struct payload arguments) {
    const struct loaded_module *loaded = modules_find(server, wanted->module);
    const struct kernel *kernel =
        loaded ? code_object_kernel_at(loaded->object, wanted->kernel) : NULL;
    if (!kernel || arguments.size != kernel->kernarg_size ||
        !fits(device_gpu(server->device), kernel, wanted))
        return NULL;
    struct launch_request request = {.module = loaded->module,
                                     .kernel = kernel,
                                     .dynamic_shared_bytes = wanted->dynamic_shared_bytes,
                                     .arguments = arguments.bytes,
                                     .cooperative = wanted->cooperative,
                                     .timed = timed || server->options->timed,
                                     .stack_bytes = wanted->stack_bytes,
                                     .peers = wanted->peers,
                                     .call = wanted->call};
    memcpy(request.grid, wanted->grid, sizeof request.grid);
    memcpy(request.block, wanted->block, sizeof request.block);
    return launch_begin(&request);
}

static struct launch *take_waiting(struct server *server, uint64_t number) {
    if (number - 1 >= server->waiting.count || !server->waiting.items[number - 1])
        return NULL;
    struct launch *launch = server->waiting.items[number - 1];
    server->waiting.items[number - 1] = NULL;
    server->waiting_count--;
    return launch;
}

static uint64_t keep_waiting(struct server *server, struct launch *launch) {
    size_t index = 0;
    while (index < server->waiting.count && server->waiting.items[index])
        index++;
    if (index == server->waiting.count)
        ARRAY_PUSH(server->waiting, NULL);
    server->waiting.items[index] = launch;
    server->waiting_count++;
    return index + 1;
}

static void record_launch(struct server *server, const struct launch *launch,
                          struct schedule schedule) {
    if (!server->options->counts)
        return;
    struct launch_record record = launch_record(launch), scheduled = record;
    scheduled.schedule = schedule;
    server_send(server, launch_record_json(&scheduled));
    launch_record_release(&record);
}

static uint64_t value_in(const struct footprint *range) {
    uint64_t value = 0;
    if (range->size <= sizeof value && !range->allocation->freed)
        memcpy(&value, range->allocation->bytes + range->offset, range->size);
    return value;
}

static void give_footprint(struct launch *launch, bool host_visible_only,
                           struct response *response) {
    size_t count;
    struct footprint *ranges = launch_footprint(launch, host_visible_only, &count);
    struct touched_range *touched = heap_zeroed(count, sizeof *touched);
    struct file_names names = {0};
    for (size_t i = 0; i < count; i++) {
        const struct footprint *range = &ranges[i];
        touched[i] = (struct touched_range){.allocation = range->allocation->address,
                                            .offset = range->offset,
                                            .size = range->size,
                                            .value = value_in(range),
                                            .place = file_names_add(&names, range->place),
                                            .written = range->written,
                                            .atomic = range->atomic,
                                            .tested = range->tested};
    }
    free(ranges);
    response->reply.launch.range_count = count;
    response->payload = (uint8_t *)touched;
    response->payload_size = count * sizeof *touched;
    file_names_attach(&names, response);
}

static void drop_last(struct server *server) {
    if (server->last)
        launch_end(server->last);
    server->last = NULL;
}

bool serve_launch(struct server *server, const struct request *request, struct payload payload,
                  struct response *response) {
    const struct advance_request *wanted = &request->launch;
    struct advance_reply *reply = &response->reply.launch;
    struct payload after = {payload.bytes, wanted->after_count * sizeof(uint64_t)};
    struct schedule schedule;
    if (wanted->after_count > payload.size / sizeof(uint64_t) ||
        !server_schedule(wanted->slot, 0, after, &schedule))
        return false;
    drop_last(server);
    if (!wanted->waiting && !probe_before_launch(server)) {
        reply->state = LAUNCH_STOPPED;
        return true;
    }
    struct launch *launch =
        wanted->waiting
            ? take_waiting(server, wanted->waiting)
            : begin(server, &wanted->kernel, wanted->timed,
                    (struct payload){payload.bytes + after.size, payload.size - after.size});
    if (!launch)
        return false;
    mirror_before_kernel(server);
    reply->state = launch_advance(launch);
    if (reply->state == LAUNCH_WAITING)
        reply->waiting = keep_waiting(server, launch);
    probe_after_launch(server, launch, reply->state == LAUNCH_DONE);
    if (reply->state == LAUNCH_DONE)
        deliveries_see_launch(server, launch);
    mirror_after_kernel(server);
    if (reply->state == LAUNCH_WAITING)
        return true;
    server->last = launch;
    if (reply->state != LAUNCH_DONE)
        return true;
    reply->released_to_host = launch_released_to_host(launch);
    reply->seconds = timing_seconds(launch);
    schedule.end += reply->seconds;
    schedule.device = module_image(launch->request.module)->ordinal;
    record_launch(server, launch, schedule);
    if (wanted->footprint != FOOTPRINT_NONE)
        give_footprint(launch, wanted->footprint == FOOTPRINT_HOST_VISIBLE, response);
    return true;
}

bool serve_footprint(struct server *server, const struct request *request, struct payload payload,
                     struct response *response) {
    (void)request, (void)payload;
    if (server->last)
        give_footprint(server->last, false, response);
    return server->last != NULL;
}

/* A kernel could otherwise do its work, and then escape its findings and counts by polling for a
 * flag that the host never sets. */
void launches_finish(struct server *server) {
    for (uint64_t number = 1; number <= server->waiting.count; number++) {
        struct launch *launch = take_waiting(server, number);
        if (!launch)
            continue;
        launch_abandon(launch);
        record_launch(server, launch, (struct schedule){0});
        launch_end(launch);
    }
}
