/* Doing an operation, and placing it on the estimated timeline. */
#include "simulator/runtime/work.h"

#include "simulator/runtime/buffer.h"
#include "simulator/runtime/call.h"
#include "simulator/runtime/guard.h"
#include "simulator/runtime/host_access.h"
#include "simulator/runtime/in_flight.h"
#include "simulator/runtime/link.h"
#include "simulator/runtime/queue.h"
#include "simulator/runtime/stopwatch.h"
#include "simulator/runtime/transfer.h"
#include "simulator/runtime/value.h"
#include "simulator/support/heap.h"

#include <pthread.h>
#include <string.h>

/* What operations of different streams still have to take turns on. */
enum engine { ENGINE_NONE, ENGINE_COMPUTE, ENGINE_UPLOAD, ENGINE_DOWNLOAD, ENGINE_COUNT };

static double engine_free_at[MOST_DEVICES][ENGINE_COUNT];

/* The last kernel, if it ran alone. Its accesses to device memory are needed only if another stream
 * comes to run beside it, so they are not asked for until then. */
static struct operation kept;
static bool has_kept;
static bool is_timing;

void work_start_timing(void) {
    is_timing = true;
}

struct work work_new(enum work_kind kind) {
    return (struct work){.kind = kind, .call = call_name(), .site = call_site()};
}

struct work work_copy(const struct work *work) {
    struct work copy = *work;
    if (work->kind == WORK_LAUNCH) {
        size_t size = work->launch.function->kernel->kernarg_size;
        copy.launch.arguments = memcpy(heap_zeroed(size, 1), work->launch.arguments, size);
    }
    return copy;
}

void work_release(struct work *work) {
    if (work->kind == WORK_LAUNCH)
        free(work->launch.arguments);
    work->kind = WORK_NOTHING;
}

struct slot operation_slot(const struct operation *operation, double start) {
    return (struct slot){operation->serial, operation->stream_number, operation->ordinal, start};
}

struct payload operation_after(const struct operation *operation) {
    return (struct payload){(const uint8_t *)operation->after.items,
                            operation->after.count * sizeof *operation->after.items};
}

static double start_of(const struct operation *operation, enum engine engine) {
    double free_at = engine_free_at[operation->ordinal][engine];
    return engine != ENGINE_NONE && free_at > operation->clock.seconds ? free_at
                                                                       : operation->clock.seconds;
}

static void end_at(struct operation *operation, enum engine engine, double seconds) {
    operation->clock.seconds = engine_free_at[operation->ordinal][engine] = seconds;
}

/* Frees the response's payload. */
static void note_footprint(const struct operation *operation, struct response *response) {
    const struct touched_range *touched = (const struct touched_range *)response->payload;
    size_t count = response->reply.launch.range_count;
    ARRAY(struct footprint) ranges = {0};
    for (const struct touched_range *range = touched; count && range < touched + count; range++) {
        struct buffer *buffer = buffer_near(range->allocation);
        if (buffer && buffer->kind == MEMORY_REGISTERED)
            host_access_check_registered(
                operation->work.site, kernel_name(operation->work.launch.function->kernel),
                buffer->address + range->offset, range->size, range->written);
        if (buffer)
            ARRAY_PUSH(ranges,
                       (struct footprint){
                           buffer, range->offset, range->size, range->written, range->atomic,
                           link_unpack_place(response, count * sizeof *touched, range->place),
                           range->value, range->tested, false});
    }
    if (!operation->alone)
        in_flight_check(operation, ranges.items, ranges.count);
    in_flight_add(operation, ranges.items, ranges.count);
    ARRAY_FREE(ranges);
    free(response->payload);
}

void work_track_last_kernel(void) {
    if (has_kept && the_options()->checks) {
        struct response response =
            link_ask((struct request){.kind = REQUEST_FOOTPRINT}, (struct payload){0});
        note_footprint(&kept, &response);
    }
    has_kept = false;
}

void work_retire(void) {
    if (clock_at(clock_of_host(), kept.stream_index) >= kept.serial)
        has_kept = false;
}

static enum footprint_wish footprint_wish(const struct operation *operation) {
    return !the_options()->checks      ? FOOTPRINT_NONE
           : !operation->alone         ? FOOTPRINT_ALL
           : buffer_any_host_visible() ? FOOTPRINT_HOST_VISIBLE
                                       : FOOTPRINT_NONE;
}

static struct response ask_to_advance(const struct operation *operation, double start) {
    const struct kernel_work *kernel = &operation->work.launch;
    struct payload after = operation_after(operation);
    size_t arguments_size = operation->waiting ? 0 : kernel->function->kernel->kernarg_size;
    uint8_t *payload = heap_zeroed(after.size + arguments_size, 1);
    if (after.size)
        memcpy(payload, after.bytes, after.size);
    memcpy(payload + after.size, kernel->arguments, arguments_size);
    struct response response =
        link_ask((struct request){.kind = REQUEST_LAUNCH,
                                  .launch = {.waiting = operation->waiting,
                                             .kernel = kernel->launch,
                                             .slot = operation_slot(operation, start),
                                             .after_count = operation->after.count,
                                             .footprint = footprint_wish(operation),
                                             .timed = is_timing}},
                 (struct payload){payload, after.size + arguments_size});
    free(payload);
    return response;
}

static bool advance_launch(struct operation *operation) {
    const uint32_t *grid = operation->work.launch.launch.grid;
    enum engine engine = (double)grid[0] * grid[1] * grid[2] < the_gpu()->compute_units
                             ? ENGINE_NONE
                             : ENGINE_COMPUTE;
    double start = start_of(operation, engine);
    has_kept = false;
    struct response response = ask_to_advance(operation, start);
    const struct advance_reply *reply = &response.reply.launch;
    if (reply->state == LAUNCH_WAITING) {
        operation->waiting = reply->waiting;
        operation->polled = operation->signals = true;
        operation->alone = false;
        return false;
    }
    /* ROCm, too, ends the program after a trap. */
    if (reply->state == LAUNCH_ABORTED && !the_options()->checks)
        abort();
    if (reply->state != LAUNCH_DONE)
        stop_program();
    operation->signals |= reply->released_to_host;
    end_at(operation, engine, start + reply->seconds);
    stopwatch_note_launch(operation);
    note_footprint(operation, &response);
    has_kept = operation->alone;
    if (has_kept) {
        kept = *operation;
        kept.clock = (struct clock){0};
    }
    return true;
}

static void run_transfer(struct operation *operation) {
    struct transfer *transfer = &operation->work.transfer;
    if (transfer->recheck && transfer_check(&operation->work) != hipSuccess)
        return;
    struct route route = transfer_route(transfer);
    if (transfer->is_signal)
        value_note_write(operation);
    enum engine engine = route.peer                             ? ENGINE_DOWNLOAD
                         : route.from_device == route.to_device ? ENGINE_NONE
                         : route.to_device                      ? ENGINE_UPLOAD
                                                                : ENGINE_DOWNLOAD;
    double start = start_of(operation, engine), seconds = transfer_seconds(transfer);
    transfer_run(operation, start, seconds);
    end_at(operation, engine, start + seconds);
}

static void *run_callback(void *data) {
    struct operation *operation = data;
    const struct callback *callback = &operation->work.callback;
    if (callback->plain)
        callback->plain(callback->data);
    else
        callback->with_status(callback->stream, hipSuccess, callback->data);
    call_lock();
    operation->callback_state = CALLBACK_OVER;
    call_wake();
    call_unlock();
    return NULL;
}

/* It has a thread of its own, as it may wait for the one that queued it. It may also tell any other
 * thread that the work before it is over, so from here on the host is taken to know that. */
static bool advance_callback(struct operation *operation) {
    if (operation->callback_state != CALLBACK_NOT_STARTED)
        return operation->callback_state == CALLBACK_OVER;
    double host_seconds = clock_of_host()->seconds;
    queue_host_knows(&operation->clock);
    clock_of_host()->seconds = host_seconds;
    operation->callback_state = CALLBACK_RUNNING;
    pthread_t thread;
    if (pthread_create(&thread, NULL, run_callback, operation) != 0)
        report_out_of_memory();
    pthread_detach(thread);
    return false;
}

/* The memory is there already, but counts as being written until the stream gets here. */
static void run_allocate(const struct operation *operation) {
    struct buffer *buffer = buffer_near(operation->work.address);
    if (buffer && the_options()->checks)
        in_flight_add(operation,
                      &(struct footprint){.buffer = buffer, .size = buffer->size, .written = true},
                      1);
}

static void run_free(const struct operation *operation) {
    struct buffer *buffer = buffer_near(operation->work.address);
    if (!buffer || buffer->freed)
        return;
    struct footprint all = {.buffer = buffer, .size = buffer->size, .written = true};
    in_flight_check(operation, &all, 1);
    buffer_free(buffer, operation->work.site);
}

bool work_advance(struct operation *operation) {
    bool over = true;
    value_follow_waits(&operation->clock);
    guard_suspend_registered(true);
    switch (operation->work.kind) {
    case WORK_NOTHING: break;
    case WORK_LAUNCH: over = advance_launch(operation); break;
    case WORK_TRANSFER: run_transfer(operation); break;
    case WORK_CALLBACK: over = advance_callback(operation); break;
    case WORK_WAIT_VALUE: over = value_advance_wait(operation); break;
    case WORK_ALLOCATE: run_allocate(operation); break;
    case WORK_FREE: run_free(operation); break;
    }
    guard_suspend_registered(false);
    if (over)
        value_note_end(operation);
    return over;
}
