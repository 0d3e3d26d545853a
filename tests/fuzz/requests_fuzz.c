/* Any requests, from a host at the far end of a socket: the device serves or refuses them, and
 * lives. Each input is a series of a `struct request`, a byte that gives a payload's size, and that
 * payload. A module and a buffer of each kind are there already. An address below the number of
 * those stands for one of them, since the fuzzer would never guess it.
 * Sources: simulator/server/[a-k]*.c simulator/server/launches.c simulator/server/m[io]*.c
 * Sources: simulator/server/[n-z]*.c simulator/check/[a-z]*.c simulator/device/[a-z]*.c
 * Sources: simulator/isa/[a-z]*.c simulator/loader/[a-z]*.c simulator/protocol/[a-z]*.c
 * Sources: simulator/support/[a-z]*.c simulator/timing/[a-z]*.c
 * Packages: jansson libelf libdw msgpack libzstd zlib */
#include "simulator/server/connection.h"
#include "simulator/support/wire.h"
#include "tests/fuzz/fuzz.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { BUFFERS = 4, BUFFER_BYTES = 1024, HOST_ADDRESS = 1 << 20 };
/* The grader's limits on time and memory deal with larger ones. */
enum { MOST_BYTES = 1 << 16, MOST_ROWS = 64, MOST_BLOCKS = 4 };

static void drop(json_t *record) {
    json_decref(record);
}

static void *serve(void *connection) {
    connection_serve(connection);
    return NULL;
}

/* Answers each question with zeros. Gives the allocation's address, if the reply has one. */
static uint64_t ask(int socket, struct request request, const uint8_t *bytes, size_t size) {
    static uint8_t zeros[MOST_BYTES];
    wire_send_request(socket, &request, &(struct wire_part){(uint8_t *)bytes, size}, 1);
    struct question question;
    int descriptor;
    for (uint8_t *payload; request.kind != REQUEST_TELL &&
                           wire_receive_question(socket, &question, &size, &descriptor) &&
                           (payload = wire_receive_payload(socket, size));) {
        struct wire_part parts[MOST_PIECES];
        size_t count = question.kind == QUESTION_MOVE ? size / sizeof(struct piece) : 0;
        for (size_t i = 0; i < count; i++)
            parts[i] = (struct wire_part){zeros, ((const struct piece *)payload)[i].size};
        free(payload);
        if (descriptor >= 0)
            close(descriptor);
        if (question.kind == QUESTION_REPLY)
            return question.reply.allocation.address;
        if (count && question.direction == PIECES_TO_HOST)
            wire_receive(socket, parts, count);
        else if (question.kind != QUESTION_PRINT)
            wire_send_request(socket, &(struct request){.kind = REQUEST_ANSWER}, parts, count);
    }
    return 0;
}

static void set_up(int socket, uint64_t addresses[BUFFERS + 1]) {
    static uint8_t bundle[MOST_BYTES];
    FILE *file = fopen("tests/fuzz/fixtures/loader/version4.bundle", "rb");
    if (!file)
        abort();
    size_t size = fread(bundle, 1, sizeof bundle, file);
    fclose(file);
    addresses[BUFFERS] = ask(socket, (struct request){.kind = REQUEST_LOAD}, bundle, size);
    for (enum memory_kind kind = MEMORY_DEVICE; kind <= MEMORY_REGISTERED; kind++)
        addresses[kind] =
            ask(socket,
                (struct request){.kind = kind == MEMORY_REGISTERED ? REQUEST_REGISTER
                                                                   : REQUEST_ALLOCATE,
                                 .memory = {kind, 0, HOST_ADDRESS, BUFFER_BYTES, NO_HOST_CALL}},
                NULL, 0);
}

/* The low byte chooses the buffer, and the rest is an offset. */
static void aim(uint64_t *address, const uint64_t addresses[BUFFERS + 1]) {
    if ((uint8_t)*address <= BUFFERS)
        *address = addresses[(uint8_t)*address] + (uint64_t)((int64_t)*address >> 8);
}

static void tame(struct request *request, uint8_t *payload, const uint64_t addresses[BUFFERS + 1]) {
    struct transfer_shape *shape = &request->transfer.shape;
    if (request->kind == REQUEST_TRANSFER) {
        aim(&shape->to.address, addresses);
        aim(&shape->from.address, addresses);
        shape->height %= MOST_ROWS;
        shape->depth %= MOST_ROWS;
    } else if (request->kind == REQUEST_LAUNCH) {
        for (size_t axis = 0; axis < sizeof(triple) / sizeof(uint32_t); axis++)
            request->launch.kernel.grid[axis] %= MOST_BLOCKS;
        aim((uint64_t *)payload, addresses);
    } else if (request->kind == REQUEST_BIND) {
        aim(&request->bind.address, addresses);
    } else {
        aim(&request->memory.address, addresses);
        request->memory.size %= MOST_BYTES;
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    struct options options = options_usual();
    options.threads = 1;
    options.counts = options.map = true;
    int ends[2];
    pthread_t device;
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0)
        abort();
    struct connection *connection =
        connection_open(ends[0], &options, (struct server_channels){drop, -1, -1});
    pthread_create(&device, NULL, serve, connection);
    uint64_t addresses[BUFFERS + 1];
    set_up(ends[1], addresses);
    for (struct request request; size > sizeof request;) {
        uint64_t payload[UINT8_MAX / sizeof(uint64_t) + 1] = {0};
        memcpy(&request, bytes, sizeof request);
        size_t left = size - sizeof request - 1;
        size_t length = bytes[sizeof request] < left ? bytes[sizeof request] : left;
        memcpy(payload, bytes + sizeof request + 1, length);
        tame(&request, (uint8_t *)payload, addresses);
        ask(ends[1], request, (const uint8_t *)payload, length);
        bytes += sizeof request + 1 + length;
        size = left - length;
    }
    close(ends[1]);
    pthread_join(device, NULL);
    connection_free(connection);
    close(ends[0]);
    return 0;
}
