/* Doing copies and fills. */
#include "simulator/runtime/transfer.h"

#include "simulator/runtime/buffer.h"
#include "simulator/runtime/call.h"
#include "simulator/runtime/in_flight.h"
#include "simulator/runtime/link.h"
#include "simulator/support/heap.h"

#include <string.h>

static _Thread_local const struct work *volatile in_progress;

struct transfer transfer_linear(uint64_t to, uint64_t from, size_t size, enum hip_copy_kind kind) {
    return (struct transfer){.shape = {.to = {to, size, size},
                                       .from = {from, size, size},
                                       .width = size,
                                       .height = 1,
                                       .depth = 1},
                             .kind = kind};
}

static struct span span_at(struct hip_pitched memory, struct hip_position position) {
    uint64_t slice = memory.pitch * memory.height;
    uint64_t offset = position.z * slice + position.y * memory.pitch + position.x;
    return (struct span){memory.address ? memory.address + offset : 0, memory.pitch, slice};
}

struct transfer transfer_3d(const struct hip_copy_3d *copy) {
    if (copy->from_array || copy->to_array)
        call_unsupported("copies of texture arrays");
    return (struct transfer){.shape = {.to = span_at(copy->to, copy->to_position),
                                       .from = span_at(copy->from, copy->from_position),
                                       .width = copy->extent.width,
                                       .height = copy->extent.height,
                                       .depth = copy->extent.depth},
                             .kind = copy->kind};
}

struct transfer transfer_with_pattern(struct transfer transfer, uint64_t pattern, unsigned size) {
    transfer.shape.from = transfer.shape.to;
    transfer.kind = HIP_COPY_DEFAULT;
    transfer.shape.pattern = pattern;
    transfer.shape.pattern_size = size;
    return transfer;
}

static bool is_on_device(const struct buffer *buffer) {
    return buffer && memory_is_on_device(buffer->kind);
}

struct route transfer_route(const struct transfer *transfer) {
    const struct buffer *from = buffer_near(transfer->shape.from.address);
    const struct buffer *to = buffer_near(transfer->shape.to.address);
    bool peer = is_on_device(from) && is_on_device(to) && from->ordinal != to->ordinal;
    return (struct route){is_on_device(from), is_on_device(to), peer, !from || !to};
}

double transfer_seconds(const struct transfer *transfer) {
    struct route route = transfer_route(transfer);
    double rate = route.pageable ? the_gpu()->pageable_copy_rate : the_gpu()->pinned_copy_rate;
    if (route.from_device && route.to_device && !route.peer)
        rate = transfer->shape.pattern_size ? the_gpu()->device_copy_rate
                                            : the_gpu()->device_copy_rate / 2;
    return the_gpu()->copy_start_seconds + (double)transfer_bytes(&transfer->shape) / rate;
}

static bool is_hosts_own(const struct span *span) {
    const struct buffer *buffer = buffer_near(span->address);
    return !buffer || buffer->kind == MEMORY_REGISTERED;
}

static void move_on_host(const struct transfer_shape *shape) {
    for (uint64_t row = 0; row < transfer_rows(shape); row++) {
        uint8_t *to = (uint8_t *)transfer_row_address(shape, &shape->to, row);
        if (!shape->pattern_size)
            memmove(to, (const uint8_t *)transfer_row_address(shape, &shape->from, row),
                    shape->width);
        for (uint64_t at = 0; shape->pattern_size && at < shape->width; at++)
            to[at] = ((const uint8_t *)&shape->pattern)[at % shape->pattern_size];
    }
}

static void note_side(const struct operation *operation, const struct span *span, bool written) {
    const struct transfer *transfer = &operation->work.transfer;
    struct buffer *buffer = buffer_near(span->address);
    if (!buffer)
        return;
    ARRAY(struct footprint) rows = {0};
    for (size_t row = 0; row < transfer_rows(&transfer->shape); row++) {
        uint64_t offset = transfer_row_address(&transfer->shape, span, row) - buffer->address;
        struct footprint *last = rows.count ? &rows.items[rows.count - 1] : NULL;
        if (last && last->offset + last->size == offset)
            last->size += transfer->shape.width;
        else
            ARRAY_PUSH(rows, (struct footprint){.buffer = buffer,
                                                .offset = offset,
                                                .size = transfer->shape.width,
                                                .written = written,
                                                .atomic = transfer->is_signal});
    }
    in_flight_check(operation, rows.items, rows.count);
    if (transfer->asynchronous)
        in_flight_add(operation, rows.items, rows.count);
    free(rows.items);
}

void transfer_run(const struct operation *operation, double start, double seconds) {
    const struct transfer *transfer = &operation->work.transfer;
    const struct transfer_shape *shape = &transfer->shape;
    bool checks_source = the_options()->checks && !shape->pattern_size;
    if (the_options()->checks)
        note_side(operation, &shape->to, true);
    if (checks_source)
        note_side(operation, &shape->from, false);
    struct transfer_request request = {.shape = *shape,
                                       .asynchronous = transfer->asynchronous,
                                       .find_unwritten =
                                           checks_source && transfer_should_be_written(transfer),
                                       .call = host_call_of(operation->work.site),
                                       .slot = operation_slot(operation, start),
                                       .seconds = seconds};
    in_progress = &operation->work;
    if (is_hosts_own(&shape->to) && is_hosts_own(&shape->from))
        move_on_host(shape);
    struct response response =
        link_ask((struct request){.kind = REQUEST_TRANSFER, .transfer = request},
                 operation_after(operation));
    in_progress = NULL;
    const struct transfer_reply *reply = &response.reply.transfer;
    if (reply->unwritten.count)
        transfer_report_unwritten(&operation->work, reply->unwritten,
                                  link_unpack_place(&response, 0, reply->leftovers));
    free(response.payload);
}

const struct work *transfer_in_progress(void) {
    return in_progress;
}
