/* Copies and fills. The device moves their bytes and writes their records, so that what is counted
 * is what was moved. */
#include "simulator/server/state.h"

#include "simulator/device/observer.h"
#include "simulator/server/delivery.h"

struct side {
    const struct span *span;
    struct allocation *allocation; /* NULL for the host's own memory */
    bool registered;               /* that is pinned */
};

/* False if it leaves its allocation, or is memory that the host may not touch. */
static bool find_side(const struct server *server, const struct transfer_shape *shape, bool written,
                      struct side *side) {
    const struct span *span = written ? &shape->to : &shape->from;
    struct allocation *allocation = memory_near(server->device, span->address);
    bool registered = allocation && allocation->kind == MEMORY_REGISTERED;
    *side = (struct side){span, registered ? NULL : allocation, registered};
    if (!side->allocation)
        return true;
    uint64_t reach = transfer_reach(shape, span);
    return memory_holds(allocation, span->address, reach) && allocation->kind != MEMORY_INTERNAL &&
           (allocation->kind != MEMORY_IMAGE || !written ||
            modules_is_variable(server, allocation, span->address - allocation->address, reach));
}

static uint64_t row_offset(const struct transfer_shape *shape, const struct side *side,
                           uint64_t row) {
    return transfer_row_address(shape, side->span, row) - side->allocation->address;
}

static struct unwritten find_unwritten(const struct transfer_shape *shape,
                                       const struct side *from) {
    struct unwritten all = {0};
    for (uint64_t row = 0; row < transfer_rows(shape); row++) {
        struct unwritten gaps =
            memory_unwritten(from->allocation, row_offset(shape, from, row), shape->width);
        if (!gaps.count)
            continue;
        all.first = all.count ? all.first : gaps.first;
        all.last = gaps.last;
        all.count += gaps.count;
        all.longest_run = gaps.longest_run > all.longest_run ? gaps.longest_run : all.longest_run;
    }
    return all;
}

static void move_on_device(const struct transfer_shape *shape, const struct side *to,
                           const struct side *from) {
    for (uint64_t row = 0; row < transfer_rows(shape); row++) {
        uint64_t offset = row_offset(shape, to, row);
        if (shape->pattern_size)
            memory_fill(to->allocation, offset, (const uint8_t *)&shape->pattern,
                        shape->pattern_size, shape->width);
        else
            memory_copy(to->allocation, offset, from->allocation, row_offset(shape, from, row),
                        shape->width);
    }
}

static void move_across(struct host *host, const struct transfer_shape *shape,
                        enum piece_direction direction, const struct side *on_device,
                        const struct side *on_host) {
    struct mover mover;
    mover_start(&mover, host, direction);
    for (uint64_t row = 0; row < transfer_rows(shape); row++) {
        uint64_t offset = row_offset(shape, on_device, row);
        mover_add(&mover, (struct piece){
                              transfer_row_address(shape, on_host->span, row),
                              direction == PIECES_TO_HOST
                                  ? on_device->allocation->bytes + offset
                                  : memory_overwrite(on_device->allocation, offset, shape->width),
                              shape->width});
    }
    mover_finish(&mover);
}

static bool is_on_device(const struct side *side) {
    return side->allocation && memory_is_on_device(side->allocation->kind);
}

static bool is_pageable(const struct side *side) {
    return !side->allocation && !side->registered;
}

static json_t *record_of(struct server *server, const struct transfer_request *transfer,
                         struct schedule schedule, const struct side *to, const struct side *from) {
    static const enum copy_direction directions[2][2] = {{COPY_HOST_TO_HOST, COPY_TO_DEVICE},
                                                         {COPY_TO_HOST, COPY_ON_DEVICE}};
    struct place place = server_place_of(server, transfer->call);
    uint64_t bytes = transfer_bytes(&transfer->shape);
    if (transfer->shape.pattern_size)
        return fill_record_json(
            &(struct fill_record){schedule, place, bytes, transfer->asynchronous});
    enum copy_direction direction = directions[is_on_device(from)][is_on_device(to)];
    return copy_record_json(&(struct copy_record){
        schedule, place, bytes, transfer->asynchronous, direction,
        !is_pageable(from) && !is_pageable(to) && direction != COPY_ON_DEVICE,
        direction == COPY_ON_DEVICE && from->allocation->ordinal != to->allocation->ordinal});
}

static bool is_possible(const struct transfer_shape *shape) {
    uint64_t rows;
    int64_t bytes;
    return !__builtin_mul_overflow(shape->height, shape->depth, &rows) &&
           !__builtin_mul_overflow(rows, shape->width, &bytes) && bytes > 0 &&
           shape->pattern_size <= sizeof shape->pattern &&
           (!shape->pattern_size || shape->from.address == shape->to.address);
}

static void follow_deliveries(struct server *server, const struct transfer_shape *shape,
                              const struct side *to, const struct side *from) {
    bool has_source = from->allocation && !shape->pattern_size;
    for (uint64_t row = 0; row < transfer_rows(shape); row++)
        deliveries_see_transfer(
            server,
            (struct stretch){to->allocation, to->allocation ? row_offset(shape, to, row) : 0},
            has_source ? (struct stretch){from->allocation, row_offset(shape, from, row)}
                       : (struct stretch){0},
            shape->width);
}

bool serve_transfer(struct server *server, const struct request *request, struct payload payload,
                    struct response *response) {
    const struct transfer_request *transfer = &request->transfer;
    const struct transfer_shape *shape = &transfer->shape;
    struct side to, from;
    struct schedule schedule;
    if (!is_possible(shape) || !find_side(server, shape, true, &to) ||
        !find_side(server, shape, false, &from) ||
        !server_schedule(transfer->slot, transfer->seconds, payload, &schedule))
        return false;
    struct transfer_reply *reply = &response->reply.transfer;
    if (transfer->find_unwritten && from.allocation && !server->options->skip_launches)
        reply->unwritten = find_unwritten(shape, &from);
    if (reply->unwritten.count) {
        struct file_names names = {0};
        reply->leftovers = file_names_add(&names, memory_leftovers(from.allocation));
        file_names_attach(&names, response);
    }
    for (uint64_t row = 0; is_on_device(&from) && !is_on_device(&to) && row < transfer_rows(shape);
         row++)
        observers_see_copy_to_host(from.allocation, row_offset(shape, &from, row), shape->width,
                                   transfer->call);
    if (to.allocation && from.allocation)
        move_on_device(shape, &to, &from);
    else if (to.allocation)
        move_across(server->host, shape, PIECES_FROM_HOST, &to, &from);
    else if (from.allocation)
        move_across(server->host, shape, PIECES_TO_HOST, &from, &to);
    if (server->options->probe.mode == PROBE_DELIVERIES)
        follow_deliveries(server, shape, &to, &from);
    if (server->options->counts)
        server_send(server, record_of(server, transfer, schedule, &to, &from));
    return true;
}

bool serve_test(struct server *server, const struct request *request, struct payload payload,
                struct response *response) {
    (void)payload;
    const struct value_test *test = &request->test;
    const struct allocation *allocation = memory_near(server->device, test->address);
    if (!allocation || allocation->kind == MEMORY_REGISTERED || test->size > sizeof test->value ||
        !memory_holds(allocation, test->address, test->size))
        return false;
    response->reply.holds =
        value_test_holds(test, allocation->bytes + (test->address - allocation->address));
    return true;
}
