/* HIP's questions and hints about memory. Hints change only speed on a GPU, so here they are just
 * remembered, for a whole buffer at a time. */
#include "simulator/runtime/buffer.h"
#include "simulator/runtime/call.h"
#include "simulator/runtime/ordinal.h"
#include "simulator/runtime/stream.h"

enum { DEVICE_CPU = -1, DEVICE_INVALID = -2 };

struct hip_pointer_attributes {
    int type, device;
    uint64_t device_address, host_address;
    int is_managed;
    unsigned flags;
};

/* ROCm 6 renumbered hipMemoryType, and gave managed memory a number of its own. */
static int memory_type(const struct buffer *buffer) {
    enum { OLD_HOST, OLD_DEVICE };
    enum { HOST = 1, DEVICE, MANAGED };
    bool on_host = buffer_is_host_visible(buffer);
    if (hip_generation == 5)
        return on_host ? OLD_HOST : OLD_DEVICE;
    return buffer->kind == MEMORY_MANAGED ? MANAGED : on_host ? HOST : DEVICE;
}

static enum hip_error describe(struct hip_pointer_attributes *attributes, uint64_t address) {
    struct buffer *buffer = buffer_holding(address);
    if (!buffer) {
        (void)GIVE(attributes, (struct hip_pointer_attributes){.device = DEVICE_INVALID});
        return attributes && hip_generation > 5 ? hipSuccess : hipErrorInvalidValue;
    }
    return GIVE(attributes, (struct hip_pointer_attributes){
                                .type = memory_type(buffer),
                                .device = (int)buffer->ordinal,
                                .device_address = address,
                                .host_address = buffer_is_host_visible(buffer) ? address : 0,
                                .is_managed = buffer->kind == MEMORY_MANAGED,
                                .flags = buffer->flags,
                            });
}

HIP_API hipPointerGetAttributes(struct hip_pointer_attributes *attributes, uint64_t address) {
    return CALL(describe(attributes, address));
}

enum pointer_attribute {
    POINTER_MEMORY_TYPE = 2,
    POINTER_ON_DEVICE,
    POINTER_ON_HOST,
    POINTER_BUFFER_ID = 7,
    POINTER_IS_MANAGED,
    POINTER_DEVICE,
    POINTER_RANGE_START = 11,
    POINTER_RANGE_SIZE,
    POINTER_MAPPED,
};

static enum hip_error give_attribute(void *value, enum pointer_attribute attribute,
                                     uint64_t address) {
    const struct buffer *buffer = buffer_holding(address);
    uint32_t *narrow = value;
    uint64_t *wide = value;
    if (!buffer)
        return hipErrorInvalidValue;
    switch (attribute) {
    case POINTER_MEMORY_TYPE: return GIVE(narrow, (uint32_t)memory_type(buffer));
    case POINTER_ON_DEVICE: return GIVE(wide, address);
    case POINTER_ON_HOST:
        return buffer_is_host_visible(buffer) ? GIVE(wide, address) : hipErrorInvalidValue;
    case POINTER_BUFFER_ID: return GIVE(narrow, buffer->number);
    case POINTER_IS_MANAGED: return GIVE(narrow, buffer->kind == MEMORY_MANAGED);
    case POINTER_DEVICE: return GIVE(narrow, buffer->ordinal);
    case POINTER_RANGE_START: return GIVE(wide, buffer->address);
    case POINTER_RANGE_SIZE: return GIVE(narrow, (uint32_t)buffer->size);
    case POINTER_MAPPED: return GIVE(narrow, 1);
    }
    return hipErrorNotSupported;
}

HIP_API hipPointerGetAttribute(void *value, enum pointer_attribute attribute, uint64_t address) {
    return CALL(give_attribute(value, attribute, address));
}

HIP_API hipMemGetAddressRange(uint64_t *base, size_t *size, uint64_t address) {
    call_begin(__func__);
    const struct buffer *buffer = buffer_holding(address);
    if (!buffer)
        return call_end(hipErrorNotFound);
    (void)GIVE(base, buffer->address);
    (void)GIVE(size, buffer->size);
    return call_end(hipSuccess);
}

HIP_API hipMemPtrGetInfo(uint64_t address, size_t *size) {
    call_begin(__func__);
    const struct buffer *buffer = buffer_holding(address);
    return call_end(buffer ? GIVE(size, buffer->size) : hipErrorInvalidValue);
}

static struct buffer *host_visible(uint64_t address) {
    struct buffer *buffer = buffer_holding(address);
    return buffer && buffer_is_host_visible(buffer) ? buffer : NULL;
}

HIP_API hipHostGetDevicePointer(uint64_t *device, uint64_t host, unsigned flags) {
    return CALL(host_visible(host) && !flags ? GIVE(device, host) : hipErrorInvalidValue);
}

HIP_API hipHostGetFlags(unsigned *flags, uint64_t host) {
    return CALL(host_visible(host) ? GIVE(flags, host_visible(host)->flags) : hipErrorInvalidValue);
}

static enum hip_error check_hint(uint64_t address, size_t size, int device, hip_handle stream) {
    const struct buffer *buffer = buffer_near(address);
    if (!stream_get(stream))
        return stream_invalid();
    if (!address || !size || (buffer && !buffer_holds(buffer, address, size)))
        return hipErrorInvalidValue;
    return ordinal_is_valid(device) || device == DEVICE_CPU ? hipSuccess : hipErrorInvalidDevice;
}

/* As hipMemRangeAttribute numbers them. hipMemoryAdvise sets the first three, then unsets them, in
 * pairs. */
enum hint { HINT_READ_MOSTLY = 1, HINT_PREFERRED, HINT_ACCESSED_BY, HINT_PREFETCHED };

static enum hip_error give_hint(uint64_t address, size_t size, int device, hip_handle stream,
                                enum hint hint, bool set) {
    enum hip_error status =
        check_hint(address, size, hint == HINT_READ_MOSTLY ? 0 : device, stream);
    struct buffer *buffer = buffer_holding(address);
    if (status == hipSuccess && buffer && hint >= HINT_READ_MOSTLY && hint <= HINT_PREFETCHED)
        buffer->hints[hint - 1] = (struct buffer_hint){set, device};
    return status;
}

HIP_API hipMemPrefetchAsync(uint64_t address, size_t size, int device, hip_handle stream) {
    return CALL(give_hint(address, size, device, stream, HINT_PREFETCHED, true));
}

HIP_API hipMemAdvise(uint64_t address, size_t size, unsigned advice, int device) {
    return CALL(give_hint(address, size, device, NULL, (advice + 1) / 2, advice % 2));
}

static enum hip_error recall_hint(int *values, size_t size, enum hint hint, uint64_t address) {
    struct buffer *buffer = buffer_holding(address);
    if (!values || size < sizeof *values || !buffer || hint < HINT_READ_MOSTLY)
        return hipErrorInvalidValue;
    if (hint > HINT_PREFETCHED)
        call_unsupported("the coherency modes of memory");
    struct buffer_hint given = buffer->hints[hint - 1];
    for (size_t i = 0; i < size / sizeof *values; i++)
        values[i] = given.set && !i ? given.device : DEVICE_INVALID;
    if (hint == HINT_READ_MOSTLY)
        *values = given.set;
    return hipSuccess;
}

HIP_API hipMemRangeGetAttribute(int *values, size_t size, enum hint hint, uint64_t address,
                                size_t count) {
    return CALL(count ? recall_hint(values, size, hint, address) : hipErrorInvalidValue);
}

HIP_API hipStreamAttachMemAsync(hip_handle stream, uint64_t address, size_t size, unsigned flags) {
    return CALL(flags ? check_hint(address, size ? size : 1, 0, stream) : hipErrorInvalidValue);
}
