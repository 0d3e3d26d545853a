/* The mistakes that a copy or a fill can hold. */
#include "simulator/loader/name.h"
#include "simulator/runtime/buffer.h"
#include "simulator/runtime/finding.h"
#include "simulator/runtime/host_access.h"
#include "simulator/runtime/host_heap.h"
#include "simulator/runtime/host_memory.h"
#include "simulator/runtime/link.h"
#include "simulator/runtime/program.h"
#include "simulator/runtime/refusal.h"
#include "simulator/runtime/transfer.h"

#include <inttypes.h>

static const char SIZE_ADVICE[] =
    "Sizes are in bytes. Which of the two is wrong: the size here, or the size that was allocated?";

static bool says_device(enum hip_copy_kind kind, bool destination) {
    return kind == HIP_DEVICE_TO_DEVICE || kind == HIP_DEVICE_TO_DEVICE_NO_CU ||
           kind == (destination ? HIP_HOST_TO_DEVICE : HIP_DEVICE_TO_HOST);
}

/* Memory that both sides can reach fits any kind. */
static bool contradicts(const struct transfer *transfer, bool destination) {
    const struct buffer *buffer =
        buffer_near(destination ? transfer->shape.to.address : transfer->shape.from.address);
    if (transfer->kind == HIP_COPY_DEFAULT || (buffer && buffer_is_host_visible(buffer)))
        return false;
    return says_device(transfer->kind, destination) != (buffer != NULL);
}

bool transfer_is_misdirected(const struct transfer *transfer) {
    return contradicts(transfer, true) || contradicts(transfer, false);
}

static struct phrase describe_side(uint64_t address) {
    const struct buffer *buffer = buffer_near(address);
    if (buffer)
        return finding_buffer(buffer);
    const char *variable = program_variable_name(address);
    return variable ? phrase("the host's stand-in for the device variable %s", variable)
                    : (struct phrase){"host memory"};
}

static void report_direction(const struct work *work) {
    const struct transfer *transfer = &work->transfer;
    struct finding_record *finding =
        finding_at(FINDING_WRONG_COPY_DIRECTION, work->site,
                   "%s was told to copy from the %s to the %s, but its source is %s "
                   "and its destination is %s.",
                   work->call, says_device(transfer->kind, false) ? "device" : "host",
                   says_device(transfer->kind, true) ? "device" : "host",
                   describe_side(transfer->shape.from.address).text,
                   describe_side(transfer->shape.to.address).text);
    const struct buffer *from = buffer_near(transfer->shape.from.address);
    const struct buffer *to = buffer_near(transfer->shape.to.address);
    if (from)
        finding_relate(finding, from->allocated_at, "the source was allocated here");
    if (to)
        finding_relate(finding, to->allocated_at, "the destination was allocated here");
    finding_send(finding, from || to ? "The destination comes first, then the source. Which way "
                                       "should the data go?"
                                     : "Neither pointer is device memory. Where does each point?");
}

/* The memory that one side has to stay in. */
struct bounds {
    uint64_t address, size;
    const char *variable;             /* on the device */
    bool is_block;                    /* a live one from malloc() or new */
    bool is_frame;                    /* only the end of a whole stack frame is known */
    const struct host_object *object; /* where a strict build tells which it is */
};

static bool find_host_bounds(uint64_t address, struct bounds *bounds) {
    bounds->is_block = host_heap_block(address, &bounds->address, &bounds->size);
    if (bounds->is_block || host_memory_variable(address, &bounds->address, &bounds->size))
        return true;
    uint64_t end = host_memory_frame(address).end;
    *bounds = (struct bounds){.address = address, .size = end - address, .is_frame = true};
    return end;
}

static bool find_bounds(struct buffer *buffer, uint64_t address, struct bounds *bounds) {
    if (!buffer)
        return the_options()->checks && find_host_bounds(address, bounds);
    *bounds = (struct bounds){.address = buffer->address, .size = buffer->size};
    const struct code_object *object = buffer->object;
    const struct code_symbol *symbol =
        object ? code_object_symbol_at(object, address - buffer->address) : NULL;
    /* Between the variables lies the code, which the device does not let the host write. */
    if (object && (!symbol || symbol->is_function))
        *bounds = (struct bounds){.address = address};
    else if (symbol)
        *bounds = (struct bounds){.address = buffer->address + symbol->offset,
                                  .size = symbol->size,
                                  .variable = name_of_symbol(symbol->name)};
    return true;
}

static void report_overrun(const struct work *work, bool written, uint64_t address, uint64_t size,
                           const struct buffer *buffer, struct bounds bounds) {
    int64_t offset = (int64_t)(address - bounds.address);
    struct phrase target =
        bounds.variable   ? phrase("%s, which has %" PRIu64 " bytes", bounds.variable, bounds.size)
        : buffer          ? finding_buffer(buffer)
        : bounds.object   ? host_access_describe(bounds.object, 1)
        : bounds.is_frame ? phrase("a local variable of at most %" PRIu64 " bytes", bounds.size)
                          : phrase("a host buffer of %" PRIu64 " bytes", bounds.size);
    struct phrase start = offset > 0 ? phrase("byte %" PRId64 " of ", offset) : (struct phrase){""};
    uint64_t excess = offset < 0 ? -(uint64_t)offset : (uint64_t)offset + size - bounds.size;
    struct finding_record *finding =
        finding_at(FINDING_OUT_OF_BOUNDS, work->site,
                   "%s %s %" PRIu64 " bytes %s %s%s: %s%" PRIu64 " byte%s %s.", work->call,
                   written ? "writes" : "reads", size, written ? "to" : "from", start.text,
                   target.text, bounds.is_frame ? "at least " : "", excess, excess == 1 ? "" : "s",
                   offset < 0 ? "before its start" : "past its end");
    if (buffer && !bounds.variable)
        finding_relate_buffer(finding, buffer);
    if (bounds.object)
        host_access_relate(finding, bounds.object);
    /* HIP knows the size of its own buffers only, and looks at it only when it is called. */
    if (buffer && (uint64_t)offset <= bounds.size && !work->transfer.recheck)
        refusal_hold(finding, SIZE_ADVICE);
    else
        finding_send(finding, SIZE_ADVICE);
}

/* What only the marks of a strict build, or the stack, can tell about the host's side. */
static bool check_host_object(const struct work *work, const struct span *span, bool written) {
    struct host_object object;
    uint64_t size = transfer_reach(&work->transfer.shape, span);
    if (!the_options()->checks)
        return true;
    bool outdated =
        work->transfer.recheck && host_access_is_outdated(span->address, work->site, &object);
    if (!outdated && !host_access_is_wrong(span->address, size, &object))
        return true;
    if (object.dead)
        host_access_report_dead(
            work->site, phrase("%s %s", work->call, written ? "writes to" : "reads from"), &object);
    else
        report_overrun(
            work, written, span->address, size, NULL,
            (struct bounds){.address = object.start, .size = object.size, .object = &object});
    return false;
}

static bool check_side(const struct work *work, const struct span *span, bool written) {
    struct buffer *buffer = buffer_near(span->address);
    if (buffer && buffer->freed) {
        struct finding_record *finding =
            finding_at(FINDING_USE_AFTER_FREE, work->site, "%s %s %s, which was freed%s.",
                       work->call, written ? "writes to" : "reads from",
                       finding_buffer(buffer).text, finding_line(buffer->freed_at).text);
        finding_relate_buffer(finding, buffer);
        finding_send(finding, "Where is this buffer used for the last time?");
        return false;
    }
    struct bounds bounds = {0};
    uint64_t size = transfer_reach(&work->transfer.shape, span);
    bool bounded = find_bounds(buffer, span->address, &bounds);
    bool is_hosts = buffer ? buffer->kind == MEMORY_REGISTERED : !bounds.is_block;
    if (is_hosts && !check_host_object(work, span, written))
        return false;
    if (!bounded)
        return true;
    uint64_t offset = span->address - bounds.address;
    if (offset <= bounds.size && size <= bounds.size - offset)
        return true;
    report_overrun(work, written, span->address, size, buffer, bounds);
    return false;
}

static enum hip_error check_pitch(const struct work *work) {
    const struct transfer *transfer = &work->transfer;
    uint64_t pitch = transfer->shape.to.pitch < transfer->shape.from.pitch
                         ? transfer->shape.to.pitch
                         : transfer->shape.from.pitch;
    if (transfer->shape.width <= pitch)
        return hipSuccess;
    refusal_hold(finding_at(FINDING_OUT_OF_BOUNDS, work->site,
                            "%s was given rows of %" PRIu64 " bytes but a pitch of %" PRIu64
                            ", so each row would run into the next.",
                            work->call, transfer->shape.width, pitch),
                 "The width and the pitch are both in bytes. How far apart do the rows start?");
    return transfer->shape.pattern_size ? hipErrorInvalidValue : hipErrorInvalidPitchValue;
}

/* A value such as 0x7f7f7f7f does arrive in every int, and -100 is a signed byte. */
static bool is_byte(uint32_t value) {
    return value <= UINT8_MAX || value >= (uint32_t)INT8_MIN ||
           value == (value & UINT8_MAX) * 0x01010101 || value == (value & UINT8_MAX) * 0x0101;
}

static void check_fill_value(const struct work *work) {
    uint32_t value = (uint32_t)work->transfer.shape.pattern, byte = value & UINT8_MAX;
    if (work->transfer.shape.pattern_size != 1 || is_byte(value) ||
        !finding_is_new(FINDING_FILL_VALUE, work->site))
        return;
    finding_send(report_finding(FINDING_FILL_VALUE, host_site_place(work->site),
                                "%s was given %" PRId32 ", but it fills bytes. Every byte becomes "
                                "0x%02" PRIx32 ", so an int there reads as %" PRId32 ".",
                                work->call, (int32_t)value, byte, (int32_t)(byte * 0x01010101)),
                 "Only a value whose bytes are all alike, such as 0 or -1, can be set in this way. "
                 "What else can put a value into every element?");
}

static enum hip_error check_fill(const struct work *work) {
    const struct span *to = &work->transfer.shape.to;
    if (buffer_near(to->address)) {
        check_fill_value(work);
        return check_side(work, to, true) ? hipSuccess : hipErrorInvalidValue;
    }
    finding_send(finding_at(FINDING_HOST_POINTER_ON_DEVICE, work->site,
                            "%s was given %s, which the device cannot reach.", work->call,
                            describe_side(to->address).text),
                 "Which pointer holds the address of the device's buffer?");
    return hipErrorInvalidValue;
}

enum hip_error transfer_check(const struct work *work) {
    const struct transfer *transfer = &work->transfer;
    if (!transfer->shape.to.address || !transfer->shape.from.address)
        return hipErrorInvalidValue;
    if (transfer->kind > HIP_COPY_DEFAULT && transfer->kind != HIP_DEVICE_TO_DEVICE_NO_CU)
        return hipErrorInvalidMemcpyDirection;
    enum hip_error status = check_pitch(work);
    if (status != hipSuccess)
        return status;
    if (transfer->shape.pattern_size)
        return check_fill(work);
    if (transfer_is_misdirected(transfer)) {
        report_direction(work);
        if (!buffer_near(transfer->shape.to.address) && !buffer_near(transfer->shape.from.address))
            return hipErrorInvalidValue;
    }
    /* The device's side first: a finding about it can say more. */
    bool from_first = buffer_near(transfer->shape.from.address);
    bool fits = (!from_first || check_side(work, &transfer->shape.from, false)) &&
                check_side(work, &transfer->shape.to, true) &&
                (from_first || check_side(work, &transfer->shape.from, false));
    return fits ? hipSuccess : hipErrorInvalidValue;
}

/* Structs have holes: short ones, which repeat or lie in a single small struct. */
static bool is_padding(const struct buffer *buffer, struct unwritten gaps, uint64_t size) {
    enum { WIDEST_FIELD = 8, SMALL_STRUCT = 64 };
    if (gaps.count == size || gaps.longest_run >= WIDEST_FIELD)
        return false;
    if (gaps.longest_run < buffer_element_size(buffer))
        return true;
    return gaps.count > gaps.longest_run ? gaps.count * 2 < size
                                         : size <= SMALL_STRUCT && size % WIDEST_FIELD == 0;
}

bool transfer_should_be_written(const struct transfer *transfer) {
    const struct buffer *from = buffer_near(transfer->shape.from.address);
    const struct buffer *to = buffer_near(transfer->shape.to.address);
    return from && (!to || buffer_is_host_visible(to)) && !transfer_is_misdirected(transfer) &&
           !(from->pitched && transfer->shape.width == transfer->shape.from.pitch);
}

void transfer_report_unwritten(const struct work *work, struct unwritten gaps,
                               struct place leftovers) {
    const struct buffer *from = buffer_near(work->transfer.shape.from.address);
    if (is_padding(from, gaps, transfer_bytes(&work->transfer.shape)))
        return;
    uint64_t span = gaps.last - gaps.first + 1;
    struct finding_record *finding = finding_at(
        FINDING_UNWRITTEN_OUTPUT, work->site, "%s copies back %s, but %s %s%s.", work->call,
        finding_buffer(from).text,
        leftovers.file ? "a kernel only passed unwritten values on to" : "nothing has written",
        gaps.count < span ? "some of " : "", finding_range(from, gaps.first, span).text);
    report_add_related(finding, leftovers, "the unwritten values were read here");
    finding_relate_buffer(finding, from);
    finding_send(
        finding,
        leftovers.file ? "What should have filled the memory that the kernel read, and all of it?"
        : gaps.count == from->size ? "Did a kernel run, and is this the buffer that it writes?"
                                   : "Which threads should have written those? Do they exist?");
}
