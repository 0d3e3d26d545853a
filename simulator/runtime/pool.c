/* HIP's functions for memory pools. */
#include "simulator/runtime/pool.h"

#include "simulator/runtime/call.h"
#include "simulator/runtime/handle.h"
#include "simulator/runtime/ordinal.h"
#include "simulator/support/heap.h"

#include <string.h>

/* As hipMemPoolAttr. Three flags, which are ints, come first. */
enum attribute {
    FIRST_FLAG = 1,
    LAST_FLAG = 3,
    THRESHOLD,
    RESERVED,
    MOST_RESERVED,
    USED,
    MOST_USED
};

/* It outlives its handle, as its buffers may. */
struct pool {
    uint64_t values[MOST_USED + 1];
};

static hip_handle usual[MOST_DEVICES], chosen[MOST_DEVICES];

static hip_handle new_pool(void) {
    struct pool *pool = HEAP_NEW(struct pool);
    for (enum attribute flag = FIRST_FLAG; flag <= LAST_FLAG; flag++)
        pool->values[flag] = true;
    return handle_new(HANDLE_POOL, pool);
}

static hip_handle default_handle(unsigned ordinal) {
    return usual[ordinal] ? usual[ordinal] : (usual[ordinal] = new_pool());
}

static hip_handle current_handle(unsigned ordinal) {
    return chosen[ordinal] ? chosen[ordinal] : default_handle(ordinal);
}

struct pool *pool_current(unsigned ordinal) {
    return handle_get(HANDLE_POOL, current_handle(ordinal));
}

static void raise_to(uint64_t *value, uint64_t least) {
    *value = *value > least ? *value : least;
}

static enum hip_error trim(struct pool *pool, uint64_t bytes) {
    if (!pool)
        return hipErrorInvalidValue;
    if (pool->values[RESERVED] > bytes)
        pool->values[RESERVED] = bytes;
    raise_to(&pool->values[RESERVED], pool->values[USED]);
    return hipSuccess;
}

void pool_join(struct pool *pool, struct buffer *buffer) {
    buffer->pool = pool;
    pool->values[USED] += buffer->size;
    raise_to(&pool->values[MOST_USED], pool->values[USED]);
    raise_to(&pool->values[RESERVED], pool->values[USED]);
    raise_to(&pool->values[MOST_RESERVED], pool->values[RESERVED]);
}

void pool_leave(const struct buffer *buffer) {
    if (!buffer->pool)
        return;
    buffer->pool->values[USED] -= buffer->size;
    trim(buffer->pool, buffer->pool->values[THRESHOLD]);
}

HIP_API hipDeviceGetDefaultMemPool(hip_handle *pool, int device) {
    return CALL(ON_DEVICE(device, GIVE(pool, default_handle((unsigned)device))));
}

HIP_API hipDeviceGetMemPool(hip_handle *pool, int device) {
    return CALL(ON_DEVICE(device, GIVE(pool, current_handle((unsigned)device))));
}

HIP_API hipDeviceSetMemPool(int device, hip_handle pool) {
    return CALL(ordinal_is_valid(device) && handle_get(HANDLE_POOL, pool)
                    ? (chosen[device] = pool, hipSuccess)
                    : hipErrorInvalidValue);
}

HIP_API hipMemPoolCreate(hip_handle *pool, const void *properties) {
    return CALL(properties ? GIVE(pool, new_pool()) : hipErrorInvalidValue);
}

HIP_API hipMemPoolDestroy(hip_handle pool) {
    call_begin(__func__);
    for (unsigned i = 0; i < MOST_DEVICES; i++)
        if (pool == usual[i])
            return call_end(hipErrorInvalidValue);
    if (!handle_take(HANDLE_POOL, pool))
        return call_end(hipErrorInvalidValue);
    for (unsigned i = 0; i < MOST_DEVICES; i++)
        chosen[i] = chosen[i] == pool ? NULL : chosen[i];
    return call_end(hipSuccess);
}

HIP_API hipMemPoolTrimTo(hip_handle pool, size_t bytes) {
    return CALL(trim(handle_get(HANDLE_POOL, pool), bytes));
}

static enum hip_error use(hip_handle handle, enum attribute attribute, void *value, bool set) {
    struct pool *pool = handle_get(HANDLE_POOL, handle);
    if (!pool || !value || attribute < FIRST_FLAG || attribute > MOST_USED ||
        (set && (attribute == RESERVED || attribute == USED)))
        return hipErrorInvalidValue;
    uint64_t *kept = &pool->values[attribute];
    memcpy(set ? kept : value, set ? value : kept,
           attribute <= LAST_FLAG ? sizeof(int) : sizeof *kept);
    return hipSuccess;
}

HIP_API hipMemPoolSetAttribute(hip_handle pool, enum attribute attribute, void *value) {
    return CALL(use(pool, attribute, value, true));
}

HIP_API hipMemPoolGetAttribute(hip_handle pool, enum attribute attribute, void *value) {
    return CALL(use(pool, attribute, value, false));
}
