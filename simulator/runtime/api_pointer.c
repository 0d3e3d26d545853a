/* HIP's questions and hints about memory, and its pools. Hints and pools change only speed on a
 * GPU, so here they are checked and have no effect. */
#include "simulator/runtime/buffer.h"
#include "simulator/runtime/call.h"
#include "simulator/runtime/handle.h"
#include "simulator/runtime/stream.h"
#include "simulator/support/heap.h"

#include <string.h>

enum { DEVICE_CPU = -1, DEVICE_INVALID = -2 };

struct hip_pointer_attributes {
    int type, device;
    uint64_t device_address, host_address;
    int is_managed;
    unsigned flags;
};

/* ROCm 6 renumbered hipMemoryType, and gave managed memory a number of its own. */
static int memory_type(const struct allocation *allocation) {
    if (hip_generation == 5)
        return !buffer_is_host_visible(allocation);
    return allocation->kind == MEMORY_MANAGED ? 3 : buffer_is_host_visible(allocation) ? 1 : 2;
}

static enum hip_error describe(struct hip_pointer_attributes *attributes, uint64_t address) {
    struct allocation *allocation = buffer_holding(address);
    if (!allocation) {
        (void)GIVE(attributes, (struct hip_pointer_attributes){.device = DEVICE_INVALID});
        return attributes && hip_generation > 5 ? hipSuccess : hipErrorInvalidValue;
    }
    return GIVE(attributes, (struct hip_pointer_attributes){
                                .type = memory_type(allocation),
                                .device_address = address,
                                .host_address = buffer_is_host_visible(allocation) ? address : 0,
                                .is_managed = allocation->kind == MEMORY_MANAGED,
                                .flags = buffer_of(allocation)->flags,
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
    const struct allocation *allocation = buffer_holding(address);
    uint32_t *narrow = value;
    uint64_t *wide = value;
    if (!allocation)
        return hipErrorInvalidValue;
    switch (attribute) {
    case POINTER_MEMORY_TYPE: return GIVE(narrow, (uint32_t)memory_type(allocation));
    case POINTER_ON_DEVICE: return GIVE(wide, address);
    case POINTER_ON_HOST:
        return buffer_is_host_visible(allocation) ? GIVE(wide, address) : hipErrorInvalidValue;
    case POINTER_BUFFER_ID: return GIVE(narrow, allocation->number);
    case POINTER_IS_MANAGED: return GIVE(narrow, allocation->kind == MEMORY_MANAGED);
    case POINTER_DEVICE: return GIVE(narrow, 0);
    case POINTER_RANGE_START: return GIVE(wide, allocation->address);
    case POINTER_RANGE_SIZE: return GIVE(narrow, (uint32_t)allocation->size);
    case POINTER_MAPPED: return GIVE(narrow, 1);
    }
    return hipErrorNotSupported;
}

HIP_API hipPointerGetAttribute(void *value, enum pointer_attribute attribute, uint64_t address) {
    return CALL(give_attribute(value, attribute, address));
}

HIP_API hipMemGetAddressRange(uint64_t *base, size_t *size, uint64_t address) {
    call_begin(__func__);
    const struct allocation *allocation = buffer_holding(address);
    if (!allocation)
        return call_end(hipErrorNotFound);
    (void)GIVE(base, allocation->address);
    (void)GIVE(size, allocation->size);
    return call_end(hipSuccess);
}

HIP_API hipMemPtrGetInfo(uint64_t address, size_t *size) {
    call_begin(__func__);
    const struct allocation *allocation = buffer_holding(address);
    return call_end(allocation ? GIVE(size, allocation->size) : hipErrorInvalidValue);
}

static struct buffer *host_visible(uint64_t address) {
    struct allocation *allocation = buffer_holding(address);
    return allocation && buffer_is_host_visible(allocation) ? buffer_of(allocation) : NULL;
}

HIP_API hipHostGetDevicePointer(uint64_t *device, uint64_t host, unsigned flags) {
    return CALL(host_visible(host) && !flags ? GIVE(device, host) : hipErrorInvalidValue);
}

HIP_API hipHostGetFlags(unsigned *flags, uint64_t host) {
    return CALL(host_visible(host) ? GIVE(flags, host_visible(host)->flags) : hipErrorInvalidValue);
}

static enum hip_error check_hint(uint64_t address, size_t size, int device, hip_handle stream) {
    const struct allocation *allocation = buffer_near(address);
    if (!stream_get(stream))
        return stream_invalid();
    if (!address || !size || (allocation && !memory_holds(allocation, address, size)))
        return hipErrorInvalidValue;
    return device == 0 || device == DEVICE_CPU ? hipSuccess : hipErrorInvalidDevice;
}

HIP_API hipMemPrefetchAsync(uint64_t address, size_t size, int device, hip_handle stream) {
    return CALL(check_hint(address, size, device, stream));
}

HIP_API hipMemAdvise(uint64_t address, size_t size, int advice, int device) {
    enum { LAST_WITHOUT_DEVICE = 2 };
    return CALL(check_hint(address, size, advice <= LAST_WITHOUT_DEVICE ? 0 : device, NULL));
}

HIP_API hipStreamAttachMemAsync(hip_handle stream, uint64_t address, size_t size, unsigned flags) {
    return CALL(flags ? check_hint(address, size ? size : 1, 0, stream) : hipErrorInvalidValue);
}

/* The first three are ints. Those after the threshold count bytes, which are not modelled. */
enum { POOL_LAST_FLAG = 3, POOL_THRESHOLD, POOL_LAST_ATTRIBUTE = 8 };

struct pool {
    uint64_t attributes[POOL_THRESHOLD + 1];
};

static hip_handle current_pool;

static hip_handle new_pool(void) {
    struct pool *pool = HEAP_NEW(struct pool);
    *pool = (struct pool){{0, 1, 1, 1, 0}};
    return handle_new(HANDLE_POOL, pool);
}

static hip_handle default_pool(void) {
    static hip_handle pool;
    return pool ? pool : (pool = new_pool());
}

HIP_API hipDeviceGetDefaultMemPool(hip_handle *pool, int device) {
    return CALL(device ? hipErrorInvalidDevice : GIVE(pool, default_pool()));
}

HIP_API hipDeviceGetMemPool(hip_handle *pool, int device) {
    return CALL(device ? hipErrorInvalidDevice
                       : GIVE(pool, current_pool ? current_pool : default_pool()));
}

HIP_API hipDeviceSetMemPool(int device, hip_handle pool) {
    return CALL(!device && handle_get(HANDLE_POOL, pool) ? (current_pool = pool, hipSuccess)
                                                         : hipErrorInvalidValue);
}

HIP_API hipMemPoolCreate(hip_handle *pool, const void *properties) {
    return CALL(properties ? GIVE(pool, new_pool()) : hipErrorInvalidValue);
}

HIP_API hipMemPoolDestroy(hip_handle handle) {
    call_begin(__func__);
    struct pool *pool = handle == default_pool() ? NULL : handle_take(HANDLE_POOL, handle);
    if (!pool)
        return call_end(hipErrorInvalidValue);
    if (handle == current_pool)
        current_pool = NULL;
    free(pool);
    return call_end(hipSuccess);
}

HIP_API hipMemPoolTrimTo(hip_handle pool, size_t bytes) {
    (void)bytes;
    return CALL(handle_get(HANDLE_POOL, pool) ? hipSuccess : hipErrorInvalidValue);
}

static enum hip_error use_pool(hip_handle handle, int attribute, void *value, bool set) {
    struct pool *pool = handle_get(HANDLE_POOL, handle);
    if (!pool || !value || attribute < 1 || attribute > POOL_LAST_ATTRIBUTE)
        return hipErrorInvalidValue;
    if (attribute > POOL_THRESHOLD)
        call_unsupported("the statistics of memory pools");
    size_t size = attribute <= POOL_LAST_FLAG ? sizeof(int) : sizeof(uint64_t);
    uint64_t *kept = &pool->attributes[attribute];
    memcpy(set ? kept : value, set ? value : kept, size);
    return hipSuccess;
}

HIP_API hipMemPoolSetAttribute(hip_handle pool, int attribute, void *value) {
    return CALL(use_pool(pool, attribute, value, true));
}

HIP_API hipMemPoolGetAttribute(hip_handle pool, int attribute, void *value) {
    return CALL(use_pool(pool, attribute, value, false));
}
