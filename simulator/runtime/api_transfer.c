/* HIP's functions that copy and fill. */
#include "simulator/runtime/buffer.h"
#include "simulator/runtime/call.h"
#include "simulator/runtime/ordinal.h"
#include "simulator/runtime/program.h"
#include "simulator/runtime/queue.h"
#include "simulator/runtime/stream.h"
#include "simulator/runtime/transfer.h"

/* A transfer in a null stream also takes its turn in the null stream of any other device whose
 * memory it touches. This gives that stream for one side, or NULL. */
static struct stream *owners_stream(const struct stream *stream, const struct span *span) {
    const struct buffer *buffer = stream->number ? NULL : buffer_near(span->address);
    return buffer && memory_has_owner(buffer->kind) && buffer->ordinal != stream->ordinal
               ? stream_null(buffer->ordinal)
               : NULL;
}

static void add_in_turn(struct stream *stream, struct work work) {
    struct stream *others[] = {owners_stream(stream, &work.transfer.shape.from),
                               owners_stream(stream, &work.transfer.shape.to)};
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        if (others[i])
            clock_join(&stream->clock, stream_point(others[i]));
    stream_add(stream, work);
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        if (others[i])
            clock_join(&others[i]->clock, &stream->clock);
}

/* ROCm returns from a copy to or from pageable memory only when it is done with that memory. */
static enum hip_error start(struct transfer transfer, hip_handle handle, bool asynchronous) {
    struct stream *stream = stream_get(handle);
    if (!stream)
        return stream_invalid();
    if (stream->capture && !asynchronous)
        return hipErrorStreamCaptureUnsupported;
    if (!transfer.shape.width || !transfer.shape.height || !transfer.shape.depth)
        return hipSuccess;
    struct work work = work_new(WORK_TRANSFER);
    work.transfer = transfer;
    work.transfer.asynchronous = asynchronous;
    enum hip_error status = transfer_check(&work);
    if (status == hipSuccess)
        add_in_turn(stream, work);
    /* The program counted on the wait, so a refused copy must not lead to findings about that. */
    if (!stream->capture && (!asynchronous || transfer_route(&transfer).pageable))
        queue_wait(stream_point(stream));
    return status;
}

static enum hip_error now(struct transfer transfer) {
    return start(transfer, NULL, false);
}

static enum hip_error later(struct transfer transfer, hip_handle stream) {
    return start(transfer, stream, true);
}

HIP_API hipMemcpy(uint64_t to, uint64_t from, size_t size, enum hip_copy_kind kind) {
    return CALL(now(transfer_linear(to, from, size, kind)));
}

HIP_API hipMemcpyAsync(uint64_t to, uint64_t from, size_t size, enum hip_copy_kind kind,
                       hip_handle stream) {
    return CALL(later(transfer_linear(to, from, size, kind), stream));
}

HIP_API hipMemcpyWithStream(uint64_t to, uint64_t from, size_t size, enum hip_copy_kind kind,
                            hip_handle stream) {
    return CALL(start(transfer_linear(to, from, size, kind), stream, false));
}

#define DIRECTED_COPY(name, kind)                                                     \
    HIP_API name(uint64_t to, uint64_t from, size_t size) {                           \
        return CALL(now(transfer_linear(to, from, size, kind)));                      \
    }                                                                                 \
    HIP_API name##Async(uint64_t to, uint64_t from, size_t size, hip_handle stream) { \
        return CALL(later(transfer_linear(to, from, size, kind), stream));            \
    }
DIRECTED_COPY(hipMemcpyHtoD, HIP_HOST_TO_DEVICE)
DIRECTED_COPY(hipMemcpyDtoH, HIP_DEVICE_TO_HOST)
DIRECTED_COPY(hipMemcpyDtoD, HIP_DEVICE_TO_DEVICE)

HIP_API hipMemcpyPeer(uint64_t to, int to_device, uint64_t from, int from_device, size_t size) {
    return CALL(!ordinal_is_valid(to_device) || !ordinal_is_valid(from_device)
                    ? hipErrorInvalidDevice
                    : now(transfer_linear(to, from, size, HIP_DEVICE_TO_DEVICE)));
}

HIP_API hipMemcpyPeerAsync(uint64_t to, int to_device, uint64_t from, int from_device, size_t size,
                           hip_handle stream) {
    return CALL(!ordinal_is_valid(to_device) || !ordinal_is_valid(from_device)
                    ? hipErrorInvalidDevice
                    : later(transfer_linear(to, from, size, HIP_DEVICE_TO_DEVICE), stream));
}

static struct transfer rows(uint64_t to, size_t to_pitch, uint64_t from, size_t from_pitch,
                            size_t width, size_t height, enum hip_copy_kind kind) {
    return (struct transfer){.shape = {.to = {to, to_pitch, 0},
                                       .from = {from, from_pitch, 0},
                                       .width = width,
                                       .height = height,
                                       .depth = 1},
                             .kind = kind};
}

HIP_API hipMemcpy2D(uint64_t to, size_t to_pitch, uint64_t from, size_t from_pitch, size_t width,
                    size_t height, enum hip_copy_kind kind) {
    return CALL(now(rows(to, to_pitch, from, from_pitch, width, height, kind)));
}

HIP_API hipMemcpy2DAsync(uint64_t to, size_t to_pitch, uint64_t from, size_t from_pitch,
                         size_t width, size_t height, enum hip_copy_kind kind, hip_handle stream) {
    return CALL(later(rows(to, to_pitch, from, from_pitch, width, height, kind), stream));
}

HIP_API hipMemcpy3D(const struct hip_copy_3d *copy) {
    return CALL(copy ? now(transfer_3d(copy)) : hipErrorInvalidValue);
}

HIP_API hipMemcpy3DAsync(const struct hip_copy_3d *copy, hip_handle stream) {
    return CALL(copy ? later(transfer_3d(copy), stream) : hipErrorInvalidValue);
}

static enum hip_error start_symbol(struct transfer transfer, bool to_symbol, size_t offset,
                                   hip_handle stream, bool asynchronous) {
    enum hip_error status =
        program_resolve(to_symbol ? &transfer.shape.to.address : &transfer.shape.from.address,
                        offset, transfer.shape.width);
    return status == hipSuccess ? start(transfer, stream, asynchronous) : status;
}

HIP_API hipMemcpyToSymbol(uint64_t symbol, uint64_t from, size_t size, size_t offset,
                          enum hip_copy_kind kind) {
    return CALL(start_symbol(transfer_linear(symbol, from, size, kind), true, offset, NULL, false));
}

HIP_API hipMemcpyToSymbolAsync(uint64_t symbol, uint64_t from, size_t size, size_t offset,
                               enum hip_copy_kind kind, hip_handle stream) {
    return CALL(
        start_symbol(transfer_linear(symbol, from, size, kind), true, offset, stream, true));
}

HIP_API hipMemcpyFromSymbol(uint64_t to, uint64_t symbol, size_t size, size_t offset,
                            enum hip_copy_kind kind) {
    return CALL(start_symbol(transfer_linear(to, symbol, size, kind), false, offset, NULL, false));
}

HIP_API hipMemcpyFromSymbolAsync(uint64_t to, uint64_t symbol, size_t size, size_t offset,
                                 enum hip_copy_kind kind, hip_handle stream) {
    return CALL(start_symbol(transfer_linear(to, symbol, size, kind), false, offset, stream, true));
}

static struct transfer fill(uint64_t to, uint32_t value, unsigned size, size_t count) {
    return transfer_with_pattern(transfer_linear(to, to, size * count, HIP_COPY_DEFAULT), value,
                                 size);
}

#define LINEAR_FILL(name, type, size)                                               \
    HIP_API name(uint64_t to, type value, size_t count) {                           \
        return CALL(now(fill(to, (uint32_t)value, size, count)));                   \
    }                                                                               \
    HIP_API name##Async(uint64_t to, type value, size_t count, hip_handle stream) { \
        return CALL(later(fill(to, (uint32_t)value, size, count), stream));         \
    }
LINEAR_FILL(hipMemset, int, 1)
LINEAR_FILL(hipMemsetD8, uint8_t, 1)
LINEAR_FILL(hipMemsetD16, uint16_t, 2)
LINEAR_FILL(hipMemsetD32, int, 4)

static struct transfer fill_box(struct hip_pitched to, int value, struct hip_extent extent) {
    struct hip_copy_3d box = {.to = to, .extent = extent};
    return transfer_with_pattern(transfer_3d(&box), (uint32_t)value, 1);
}

static struct transfer fill_rows(uint64_t to, size_t pitch, int value, size_t width,
                                 size_t height) {
    return fill_box((struct hip_pitched){to, pitch, width, height}, value,
                    (struct hip_extent){width, height, 1});
}

HIP_API hipMemset2D(uint64_t to, size_t pitch, int value, size_t width, size_t height) {
    return CALL(now(fill_rows(to, pitch, value, width, height)));
}

HIP_API hipMemset2DAsync(uint64_t to, size_t pitch, int value, size_t width, size_t height,
                         hip_handle stream) {
    return CALL(later(fill_rows(to, pitch, value, width, height), stream));
}

HIP_API hipMemset3D(struct hip_pitched to, int value, struct hip_extent extent) {
    return CALL(now(fill_box(to, value, extent)));
}

HIP_API hipMemset3DAsync(struct hip_pitched to, int value, struct hip_extent extent,
                         hip_handle stream) {
    return CALL(later(fill_box(to, value, extent), stream));
}
