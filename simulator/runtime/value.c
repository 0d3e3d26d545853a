/* HIP's functions for values in memory by which streams signal, and the order that they make. */
#include "simulator/runtime/value.h"

#include "simulator/runtime/call.h"
#include "simulator/runtime/finding.h"
#include "simulator/runtime/queue.h"
#include "simulator/runtime/stream.h"
#include "simulator/runtime/transfer.h"
#include "simulator/support/heap.h"

/* The last value that a stream wrote to a cell, and the point of that stream. */
struct signal {
    uint64_t address, value;
    struct clock clock;
};

/* The waits that have ended in one stream. Each came after `writers` or an earlier part of it. */
struct ended_wait {
    size_t stream_index;
    uint64_t serial;
    struct clock writers;
};

static ARRAY(struct signal) signals;
static ARRAY(struct ended_wait) ended;
static struct clock all_that_ran;

static struct signal *signal_at(uint64_t address) {
    ARRAY_EACH(signal, signals)
        if (address - signal->address < sizeof(uint32_t))
            return signal;
    return NULL;
}

void value_note_write(const struct operation *operation) {
    const struct transfer_shape *shape = &operation->work.transfer.shape;
    struct signal *signal = signal_at(shape->to.address);
    if (!signal)
        signal = ARRAY_PUSH(signals, (struct signal){.address = shape->to.address});
    signal->value = shape->pattern;
    clock_join(&signal->clock, &operation->clock);
    /* Signal memory is never guarded, so there the host may look unseen. */
    if (buffer_near(signal->address)->is_signal)
        clock_join(clock_of_signals(), &operation->clock);
}

void value_note_end(const struct operation *operation) {
    clock_set(&all_that_ran, operation->stream_index, operation->serial);
}

bool value_note_host_access(uint64_t address) {
    const struct signal *signal = signal_at(address);
    if (!signal || clock_covers(clock_of_host(), &signal->clock))
        return false;
    queue_host_knows(&signal->clock);
    return true;
}

void value_follow_waits(struct clock *clock) {
    ARRAY_EACH(wait, ended)
        if (clock_at(clock, wait->stream_index) >= wait->serial)
            clock_join(clock, &wait->writers);
    if (clock != clock_of_host() || !queue_is_idle())
        return;
    /* All later work starts from the host's clock. */
    size_t kept = 0;
    ARRAY_EACH(wait, ended) {
        if (clock_at(clock, wait->stream_index) >= wait->serial)
            clock_clear(&wait->writers);
        else
            ended.items[kept++] = *wait;
    }
    ended.count = kept;
}

static bool holds(const struct value_test *test, const struct buffer *buffer) {
    return buffer->kind == MEMORY_REGISTERED
               ? value_test_holds(test, (const uint8_t *)test->address)
               : link_ask_briefly((struct request){.kind = REQUEST_TEST, .test = *test}).holds;
}

/* If a kernel, a copy or the host wrote the value, anything that has run may have come before. */
bool value_advance_wait(struct operation *operation) {
    const struct value_test *test = &operation->work.test;
    const struct buffer *buffer = buffer_holding(test->address);
    if (buffer && !holds(test, buffer))
        return false;
    const struct signal *signal = signal_at(test->address);
    bool is_signalled = signal && value_test_holds(test, (const uint8_t *)&signal->value);
    clock_join(&operation->clock, is_signalled ? &signal->clock : &all_that_ran);
    struct ended_wait wait = {operation->stream_index, operation->serial, {0}};
    clock_join(&wait.writers, &operation->clock);
    ARRAY_PUSH(ended, wait);
    return true;
}

void value_give_up(const struct operation *operation) {
    struct finding_record *finding =
        report_finding(FINDING_HANG, host_site_place(operation->work.site),
                       "%s holds its stream up for a value that nothing writes, while the host "
                       "waits for that stream%s.",
                       operation->work.call, finding_line(call_site()).text);
    finding_relate(finding, call_site(), "the host waits here");
    finding_send(finding, "What should write the value? Work that is queued behind the wait, or "
                          "in the null stream, cannot.");
    stop_program();
}

static enum hip_error check_cell(uint64_t address, uint32_t size) {
    const struct buffer *buffer = buffer_holding(address);
    if (buffer && buffer_holds(buffer, address, size))
        return hipSuccess;
    if (address && !buffer_near(address))
        finding_send(
            finding_at(FINDING_HOST_POINTER_ON_DEVICE, call_site(),
                       "%s was given host memory, which the device cannot reach.", call_name()),
            "The cell must be in device, pinned or signal memory. Where does it come from?");
    return hipErrorInvalidValue;
}

static enum hip_error queue_wait_for(hip_handle handle, struct value_test test) {
    struct stream *stream = stream_get(handle);
    if (!stream)
        return stream_invalid();
    if ((unsigned)test.condition > VALUE_NOR || check_cell(test.address, test.size) != hipSuccess)
        return hipErrorInvalidValue;
    struct work work = work_new(WORK_WAIT_VALUE);
    work.test = test;
    stream_add(stream, work);
    return hipSuccess;
}

static enum hip_error queue_write(hip_handle handle, uint64_t address, uint64_t value,
                                  uint32_t size) {
    struct stream *stream = stream_get(handle);
    if (!stream)
        return stream_invalid();
    if (check_cell(address, size) != hipSuccess)
        return hipErrorInvalidValue;
    struct work work = work_new(WORK_TRANSFER);
    work.transfer = transfer_with_pattern(transfer_linear(address, address, size, HIP_COPY_DEFAULT),
                                          value, size);
    work.transfer.asynchronous = work.transfer.is_signal = true;
    stream_add(stream, work);
    return hipSuccess;
}

/* A write has a last argument, which ROCm ignores too. */
#define VALUE_FUNCTIONS(bits)                                                                      \
    HIP_API hipStreamWaitValue##bits(hip_handle stream, uint64_t address, uint##bits##_t value,    \
                                     enum value_condition condition, uint##bits##_t mask) {        \
        return CALL(queue_wait_for(                                                                \
            stream, (struct value_test){address, value, mask, sizeof value, condition}));          \
    }                                                                                              \
    HIP_API hipStreamWriteValue##bits(hip_handle stream, uint64_t address, uint##bits##_t value) { \
        return CALL(queue_write(stream, address, value, sizeof value));                            \
    }
VALUE_FUNCTIONS(32)
VALUE_FUNCTIONS(64)
