/* The host's side of ROCm's hostcall protocol: two stacks of packets, and a doorbell. */
#include "simulator/device/hostcall.h"

#include "simulator/device/execute.h"
#include "simulator/device/region.h"
#include "simulator/device/speculation.h"

/* More than the wavefronts that can be resident, since a wavefront does not wait for a free one. */
enum { PACKETS = 4096, PACKET_WORDS = 8, SERVICE_PRINTF = 2, CONTROL_READY = 1 };

struct header {
    uint64_t next, lanes;
    uint32_t service, control;
};

struct signal {
    int64_t kind, value;
    uint64_t mailbox;
    uint32_t event;
};

struct buffer {
    uint64_t headers_address, payloads_address, doorbell_address, free_stack, ready_stack,
        index_mask;
    struct signal doorbell;
    uint64_t mailbox;
    struct header headers[PACKETS];
    uint64_t payloads[PACKETS][LANES][PACKET_WORDS];
};

/* A message is longer than a packet. Each packet's first word says where it belongs. */
enum {
    MESSAGE_BEGINS = 1,
    MESSAGE_ENDS = 2,
    MESSAGE_LENGTH_SHIFT = 5,
    MESSAGE_LENGTH_MASK = 7,
    MESSAGE_ID_SHIFT = 8
};

struct message {
    ARRAY(uint64_t) words;
    bool open;
};

struct hostcalls {
    const struct allocation *allocation; /* holds the `struct buffer` */
    ARRAY(struct message) messages;
    unsigned open_calls, open_messages;
    uint32_t first_messages[PACKETS]; /* of the wavefront that has the packet */
};

static void free_all_packets(struct buffer *buffer) {
    buffer->ready_stack = 0;
    /* Zero ends a stack, so packet 0 is left out. */
    buffer->free_stack = 1;
    for (uint64_t index = 1; index < PACKETS; index++)
        buffer->headers[index].next = (index + 1) % PACKETS;
}

uint64_t hostcall_buffer(struct device *device) {
    if (device->hostcalls)
        return device->hostcalls->allocation->address;
    const struct allocation *allocation =
        memory_allocate(device, MEMORY_INTERNAL, sizeof(struct buffer), NO_HOST_CALL);
    if (!allocation)
        report_out_of_memory();
    device->hostcalls = HEAP_NEW(struct hostcalls);
    device->hostcalls->allocation = allocation;
    uint64_t base = allocation->address;
    struct buffer *buffer = (struct buffer *)allocation->bytes;
    buffer->headers_address = base + offsetof(struct buffer, headers);
    buffer->payloads_address = base + offsetof(struct buffer, payloads);
    buffer->doorbell_address = base + offsetof(struct buffer, doorbell);
    buffer->doorbell =
        (struct signal){.kind = 1, .mailbox = base + offsetof(struct buffer, mailbox), .event = 1};
    buffer->index_mask = PACKETS - 1;
    free_all_packets(buffer);
    return base;
}

void hostcall_free(struct device *device) {
    struct hostcalls *calls = device->hostcalls;
    if (!calls)
        return;
    for (size_t i = 0; i < calls->messages.count; i++)
        ARRAY_FREE(calls->messages.items[i].words);
    ARRAY_FREE(calls->messages);
    free(calls);
}

bool hostcall_buffer_holds(const struct device *device, uint64_t address) {
    return device->hostcalls && memory_holds(device->hostcalls->allocation, address, 1);
}

bool hostcall_may_run(struct launch *launch) {
    if (launch->schedule.speculates && launch->schedule.ran_ahead)
        speculation_fail(launch, NULL, LESSON_ORDER);
    return !launch->schedule.parallel;
}

/* False if the wavefront has been stopped instead. */
static bool may_go_on(struct wave *wave) {
    struct block_schedule *schedule = &wave->launch->schedule;
    const struct hostcalls *calls = wave->launch->device->hostcalls;
    /* Undoing empties the buffer, in which a launch that waits may have left a call. */
    if (schedule->speculates && !schedule->parallel && !schedule->has_had_residents &&
        (schedule->owns_hostcalls || calls->open_calls + calls->open_messages == 0)) {
        schedule->owns_hostcalls = true;
        return true;
    }
    schedule->needs_order = true;
    return speculation_allows_lasting_effect(wave);
}

/* Each lane has a message of its own, so that a loop which prints repeats itself exactly. */
static uint32_t first_message_of(struct wave *wave, struct hostcalls *calls) {
    if (!wave->messages_end) {
        EACH_LANE(lane)
            ARRAY_PUSH(calls->messages, (struct message){0});
        wave->messages_end = (uint32_t)calls->messages.count;
    }
    return wave->messages_end - LANES;
}

/* A call begins with a look at the free packets. It takes one with a swap, and ends with the swap
 * that gives it back. */
void hostcall_access(struct access *access, struct run run, uint64_t address) {
    if (!may_go_on(access->wave))
        return;
    struct hostcalls *calls = access->wave->launch->device->hostcalls;
    const struct allocation *allocation = calls->allocation;
    uint64_t offset = address - allocation->address;
    region_access(&(struct region){allocation->bytes, allocation->written, allocation}, access, run,
                  offset);
    if (offset != offsetof(struct buffer, free_stack) || access->touch == TOUCH_WRITE)
        return;
    enum hostcall_stage *stage = &access->wave->history.hostcall;
    if (*stage == HOSTCALL_NONE) {
        *stage = HOSTCALL_SEEKS_PACKET;
        calls->open_calls++;
    } else if (access->updated && *stage == HOSTCALL_SEEKS_PACKET) {
        *stage = HOSTCALL_HAS_PACKET;
        if (access->data2)
            calls->first_messages[access->data2[0][run.lane] % PACKETS] =
                first_message_of(access->wave, calls);
    } else if (access->updated) {
        *stage = HOSTCALL_NONE;
        /* The upper bits count a packet's uses, to tell calls that overlap apart. They would make
         * a loop that prints look as if it came to ever new values. */
        if (--calls->open_calls == 0)
            ((struct buffer *)allocation->bytes)->free_stack %= PACKETS;
    }
}

void hostcall_undo(const struct launch *launch) {
    if (!launch->schedule.owns_hostcalls)
        return;
    struct hostcalls *calls = launch->device->hostcalls;
    free_all_packets((struct buffer *)calls->allocation->bytes);
    ARRAY_EACH(message, calls->messages)
        message->open = false;
    calls->open_calls = calls->open_messages = 0;
}

static uint64_t print_message(struct launch *launch, const struct message *message) {
    char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    if (!stream)
        report_out_of_memory();
    if (message->words.count > 1)
        hostcall_format(stream, message->words.items + 1, message->words.count - 1);
    fclose(stream);
    bool is_error = message->words.count > 0 && message->words.items[0] & 1;
    struct device_sink *sink = launch->device->sink;
    if (++launch->schedule.messages > launch->messages_printed) {
        launch->messages_printed++;
        sink->print(sink, is_error ? DEVICE_STDERR : DEVICE_STDOUT, text, length);
    }
    if (is_error && !launch->assert_message)
        launch->assert_message = text;
    else
        free(text);
    return length;
}

static void serve_printf(struct launch *launch, uint64_t id, uint64_t payload[PACKET_WORDS]) {
    struct hostcalls *calls = launch->device->hostcalls;
    uint64_t descriptor = payload[0];
    if (id >= calls->messages.count)
        return;
    struct message *message = &calls->messages.items[id];
    if (descriptor & MESSAGE_BEGINS) {
        calls->open_messages += !message->open;
        message->words.count = 0;
    } else if (!message->open) {
        return;
    }
    for (unsigned i = 1; i <= (descriptor >> MESSAGE_LENGTH_SHIFT & MESSAGE_LENGTH_MASK); i++)
        ARRAY_PUSH(message->words, payload[i]);
    message->open = !(descriptor & MESSAGE_ENDS);
    calls->open_messages -= !message->open;
    payload[0] = message->open ? id << MESSAGE_ID_SHIFT : print_message(launch, message);
}

enum stop hostcall_serve(struct wave *wave, struct decoded_op *op) {
    struct launch *launch = wave->launch;
    const struct hostcalls *calls = launch->device->hostcalls;
    if (!calls)
        return STOP_NONE;
    if (!hostcall_may_run(launch))
        return STOP_NEEDS_ORDER;
    if (launch->schedule.has_failed || !may_go_on(wave))
        return STOP_HALTED;
    /* Later blocks are then likely to print too. */
    if (wave->block->number > 0)
        launch->schedule.needs_order = true;
    struct buffer *buffer = (struct buffer *)calls->allocation->bytes;
    uint64_t next = buffer->ready_stack;
    buffer->ready_stack = 0;
    for (unsigned served = 0; next && served < PACKETS; served++) {
        struct header *header = &buffer->headers[next % PACKETS];
        if (header->service != SERVICE_PRINTF)
            return execute_halt(wave, op, INCIDENT_UNSUPPORTED,
                                "a call from a kernel to the host other than printf");
        EACH_LANE_IN(lane, header->lanes)
            serve_printf(launch, calls->first_messages[next % PACKETS] + (uint64_t)lane,
                         buffer->payloads[next % PACKETS][lane]);
        header->control &= ~(uint32_t)CONTROL_READY;
        next = header->next;
    }
    return STOP_NONE;
}
