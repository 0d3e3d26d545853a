/* HIP's functions that allocate and free memory. */
#include "simulator/runtime/buffer.h"
#include "simulator/runtime/call.h"
#include "simulator/runtime/finding.h"
#include "simulator/runtime/handle.h"
#include "simulator/runtime/ordinal.h"
#include "simulator/runtime/pool.h"
#include "simulator/runtime/stream.h"

#include "simulator/runtime/host_memory.h"
#include "simulator/runtime/link.h"
#include <inttypes.h>

enum { PITCH_ALIGNMENT = 256, ATTACH_GLOBAL = 1, ATTACH_HOST = 2 };
static const unsigned BOTH_COHERENCIES = 0xc0000000;

static enum hip_error allocate_on(unsigned ordinal, uint64_t *address, enum memory_kind kind,
                                  size_t size, unsigned flags) {
    if (!address)
        return hipErrorInvalidValue;
    struct buffer *buffer = size ? buffer_allocate(kind, ordinal, size) : NULL;
    *address = buffer ? buffer->address : 0;
    if (buffer)
        buffer->flags = flags;
    return buffer || !size ? hipSuccess : hipErrorOutOfMemory;
}

static enum hip_error allocate(uint64_t *address, enum memory_kind kind, size_t size,
                               unsigned flags) {
    return allocate_on(ordinal_current(), address, kind, size, flags);
}

HIP_API hipMalloc(uint64_t *address, size_t size) {
    return CALL(allocate(address, MEMORY_DEVICE, size, 0));
}

static enum hip_error allocate_signal(uint64_t *address, size_t size) {
    if (size != sizeof(uint64_t))
        return hipErrorInvalidValue;
    enum hip_error status = allocate(address, MEMORY_PINNED, size, HIP_SIGNAL_MEMORY);
    if (status == hipSuccess)
        buffer_near(*address)->is_signal = true;
    return status;
}

HIP_API hipExtMallocWithFlags(uint64_t *address, size_t size, unsigned flags) {
    return CALL(flags == HIP_SIGNAL_MEMORY ? allocate_signal(address, size)
                                           : allocate(address, MEMORY_DEVICE, size, flags));
}

static enum hip_error allocate_pinned(uint64_t *address, size_t size, unsigned flags) {
    return (flags & BOTH_COHERENCIES) == BOTH_COHERENCIES
               ? hipErrorInvalidValue
               : allocate(address, MEMORY_PINNED, size, flags);
}

HIP_API hipHostMalloc(uint64_t *address, size_t size, unsigned flags) {
    return CALL(allocate_pinned(address, size, flags));
}

HIP_API hipHostAlloc(uint64_t *address, size_t size, unsigned flags) {
    return CALL(allocate_pinned(address, size, flags));
}

HIP_API hipExtHostAlloc(uint64_t *address, size_t size, unsigned flags) {
    return CALL(allocate_pinned(address, size, flags));
}

HIP_API hipMallocHost(uint64_t *address, size_t size) {
    return CALL(allocate_pinned(address, size, 0));
}

HIP_API hipMemAllocHost(uint64_t *address, size_t size) {
    return CALL(allocate_pinned(address, size, 0));
}

HIP_API hipMallocManaged(uint64_t *address, size_t size, unsigned flags) {
    return CALL(size && (flags == ATTACH_GLOBAL || flags == ATTACH_HOST)
                    ? allocate(address, MEMORY_MANAGED, size, flags)
                    : hipErrorInvalidValue);
}

static enum hip_error allocate_pitched(uint64_t *address, size_t *pitch, struct hip_extent extent) {
    size_t row = (extent.width + PITCH_ALIGNMENT - 1) / PITCH_ALIGNMENT * PITCH_ALIGNMENT, size;
    if (!pitch)
        return hipErrorInvalidValue;
    if (row < extent.width || __builtin_mul_overflow(row, extent.height, &size) ||
        __builtin_mul_overflow(size, extent.depth, &size))
        return hipErrorOutOfMemory;
    enum hip_error status = allocate(address, MEMORY_DEVICE, size, 0);
    *pitch = row;
    if (status == hipSuccess && size)
        buffer_near(*address)->pitched = row != extent.width;
    return status;
}

HIP_API hipMallocPitch(uint64_t *address, size_t *pitch, size_t width, size_t height) {
    return CALL(allocate_pitched(address, pitch, (struct hip_extent){width, height, 1}));
}

HIP_API hipMemAllocPitch(uint64_t *address, size_t *pitch, size_t width, size_t height,
                         unsigned element) {
    return CALL(element == 4 || element == 8 || element == 16
                    ? allocate_pitched(address, pitch, (struct hip_extent){width, height, 1})
                    : hipErrorInvalidValue);
}

HIP_API hipMalloc3D(struct hip_pitched *pitched, struct hip_extent extent) {
    if (pitched)
        *pitched = (struct hip_pitched){.width = extent.width, .height = extent.height};
    return CALL(pitched ? allocate_pitched(&pitched->address, &pitched->pitch, extent)
                        : hipErrorInvalidValue);
}

static struct phrase why_not_freeable(uint64_t address, struct buffer *buffer) {
    if (!buffer)
        return (struct phrase){"a pointer that no HIP allocation returned"};
    if (buffer->freed)
        return phrase("a buffer that was already freed%s", finding_line(buffer->freed_at).text);
    if (buffer->kind == MEMORY_HEAP || buffer->kind == MEMORY_INTERNAL)
        return (struct phrase){"memory that a kernel allocated"};
    if (buffer->kind == MEMORY_REGISTERED)
        return (struct phrase){"the host's own memory, which was only registered"};
    if (buffer->kind == MEMORY_IMAGE || (buffer->permanent && buffer->kind == MEMORY_MANAGED))
        return (struct phrase){"the address of a variable"};
    if (address != buffer->address)
        return phrase("a pointer %" PRId64 " bytes from the start of %s",
                      (int64_t)(address - buffer->address), finding_buffer(buffer).text);
    return (struct phrase){""};
}

/* ROCm frees pinned and device memory through either call, though HIP's reference forbids it. */
static struct buffer *find_freeable(uint64_t address, bool pinned) {
    struct buffer *buffer = buffer_near(address);
    struct phrase why = why_not_freeable(address, buffer);
    bool freeable = !*why.text;
    if (freeable && (buffer->kind == MEMORY_PINNED && !buffer->is_signal) == pinned)
        return buffer;
    if (freeable)
        why = finding_buffer(buffer);
    struct finding_record *finding =
        finding_at(FINDING_INVALID_FREE, call_site(), "%s was given %s.", call_name(), why.text);
    if (buffer)
        finding_relate_buffer(finding, buffer);
    finding_send(finding, "Each allocation is freed once, through the pointer that it returned, by "
                          "the call that matches it. Where did this pointer come from?");
    return freeable ? buffer : NULL;
}

static enum hip_error release(uint64_t address, bool pinned) {
    if (!address)
        return hipSuccess;
    stream_wait_before_free();
    struct buffer *buffer = find_freeable(address, pinned);
    if (!buffer)
        return hipErrorInvalidValue;
    buffer_free(buffer, call_site());
    return hipSuccess;
}

HIP_API hipFree(uint64_t address) {
    return CALL(release(address, false));
}

HIP_API hipHostFree(uint64_t address) {
    return CALL(release(address, true));
}

HIP_API hipFreeHost(uint64_t address) {
    return CALL(release(address, true));
}

static enum hip_error register_host(uint8_t *host, size_t size, unsigned flags) {
    uint64_t address = (uintptr_t)host;
    if (!host || !size || size > the_gpu()->memory_bytes)
        return hipErrorInvalidValue;
    if (buffer_holding(address))
        return hipErrorHostMemoryAlreadyRegistered;
    if (!host_memory_is_mapped(address) || !host_memory_is_mapped(address + size - 1))
        return hipErrorInvalidValue;
    struct buffer *buffer = buffer_register(host, size);
    if (!buffer)
        return hipErrorHostMemoryAlreadyRegistered;
    buffer->flags = flags;
    return hipSuccess;
}

HIP_API hipHostRegister(uint8_t *host, size_t size, unsigned flags) {
    return CALL(register_host(host, size, flags));
}

static enum hip_error unregister_host(uint64_t address) {
    stream_wait_before_free();
    struct buffer *buffer = buffer_holding(address);
    if (!buffer || buffer->kind != MEMORY_REGISTERED)
        return address ? hipErrorHostMemoryNotRegistered : hipErrorInvalidValue;
    buffer_free(buffer, call_site());
    return hipSuccess;
}

HIP_API hipHostUnregister(uint64_t address) {
    return CALL(unregister_host(address));
}

/* Memory that a graph allocates is made once, and serves every launch of the graph. */
static enum hip_error allocate_in_stream(uint64_t *address, size_t size,
                                         const hip_handle *chosen_pool, hip_handle handle) {
    struct stream *stream = stream_get(handle);
    if (!stream)
        return stream_invalid();
    struct pool *pool =
        chosen_pool ? handle_get(HANDLE_POOL, *chosen_pool) : pool_current(stream->ordinal);
    if (!pool)
        return hipErrorInvalidValue;
    enum hip_error status = allocate_on(stream->ordinal, address, MEMORY_DEVICE, size, 0);
    if (status != hipSuccess || !size)
        return status;
    struct buffer *buffer = buffer_near(*address);
    buffer->permanent = stream->capture;
    pool_join(pool, buffer);
    if (!stream->capture) {
        struct work work = work_new(WORK_ALLOCATE);
        work.address = *address;
        stream_add(stream, work);
    }
    return status;
}

HIP_API hipMallocAsync(uint64_t *address, size_t size, hip_handle stream) {
    return CALL(allocate_in_stream(address, size, NULL, stream));
}

HIP_API hipMallocFromPoolAsync(uint64_t *address, size_t size, hip_handle pool, hip_handle stream) {
    return CALL(allocate_in_stream(address, size, &pool, stream));
}

static enum hip_error free_in_stream(uint64_t address, hip_handle handle) {
    struct stream *stream = stream_get(handle);
    if (!stream)
        return stream_invalid();
    struct buffer *buffer = address ? find_freeable(address, false) : NULL;
    if (!buffer)
        return address ? hipErrorInvalidValue : hipSuccess;
    if (stream->capture && buffer->permanent)
        return hipSuccess;
    struct work work = work_new(WORK_FREE);
    work.address = address;
    stream_add(stream, work);
    return hipSuccess;
}

HIP_API hipFreeAsync(uint64_t address, hip_handle stream) {
    return CALL(free_in_stream(address, stream));
}

HIP_API hipMemGetInfo(size_t *left, size_t *total) {
    call_begin(__func__);
    (void)GIVE(left, buffer_bytes_left(ordinal_current()));
    (void)GIVE(total, the_gpu()->memory_bytes);
    return call_end(hipSuccess);
}
