/* HIP's functions that set up, wait for and reset the current device. */
#include "simulator/runtime/settings.h"

#include "simulator/protocol/gpu.h"
#include "simulator/runtime/buffer.h"
#include "simulator/runtime/call.h"
#include "simulator/runtime/ordinal.h"
#include "simulator/runtime/stream.h"

enum setting { SETTING_STACK, SETTING_PRINTF, SETTING_HEAP, SETTING_COUNT };
enum { USUAL_STACK = 1024, LARGEST_STACK = 131056, SHARED_BANKS_OF_4_BYTES = 1 };

static struct settings {
    size_t limits[SETTING_COUNT];
    unsigned flags;
} settings[MOST_DEVICES];

static struct settings *current(void) {
    return &settings[ordinal_current()];
}

uint64_t settings_stack_bytes(unsigned ordinal) {
    return settings[ordinal].limits[SETTING_STACK];
}

HIP_API hipInit(unsigned flags) {
    return CALL(flags ? hipErrorInvalidValue : hipSuccess);
}

static int version(void) {
    return hip_generation == 5 ? 50221153 : hip_generation * 10000000;
}

HIP_API hipRuntimeGetVersion(int *number) {
    return CALL(GIVE(number, version()));
}

HIP_API hipDriverGetVersion(int *number) {
    return CALL(GIVE(number, version()));
}

HIP_API hipDeviceSynchronize(void) {
    call_begin(__func__);
    stream_wait_for_device(ordinal_current());
    return call_end(hipSuccess);
}

HIP_API hipDeviceReset(void) {
    call_begin(__func__);
    stream_wait_before_free();
    buffer_free_all(ordinal_current());
    ordinal_forget_peers(ordinal_current());
    return call_end(hipSuccess);
}

HIP_API hipSetDeviceFlags(unsigned flags) {
    return CALL(flags <= HIP_DEVICE_FLAGS ? (current()->flags = flags, hipSuccess)
                                          : hipErrorInvalidValue);
}

HIP_API hipGetDeviceFlags(unsigned *flags) {
    return CALL(GIVE(flags, current()->flags));
}

HIP_API hipDeviceGetLimit(size_t *value, enum setting limit) {
    const size_t usual[] = {
        [SETTING_STACK] = USUAL_STACK, [SETTING_HEAP] = the_gpu()->memory_bytes};
    return CALL(
        limit == SETTING_STACK || limit == SETTING_HEAP
            ? GIVE(value, current()->limits[limit] ? current()->limits[limit] : usual[limit])
            : hipErrorUnsupportedLimit);
}

HIP_API hipDeviceSetLimit(enum setting limit, size_t value) {
    call_begin(__func__);
    if (limit != SETTING_STACK && limit != SETTING_HEAP)
        return call_end(hipErrorUnsupportedLimit);
    if (value > (limit == SETTING_STACK ? LARGEST_STACK : the_gpu()->memory_bytes))
        return call_end(hipErrorInvalidValue);
    current()->limits[limit] = value;
    return call_end(hipSuccess);
}

/* The MI210's cache and shared memory are fixed. */
HIP_API hipDeviceSetCacheConfig(unsigned choice) {
    return CALL(choice <= HIP_LAST_CACHE_CONFIG ? hipSuccess : hipErrorInvalidValue);
}

HIP_API hipDeviceGetCacheConfig(unsigned *choice) {
    return CALL(GIVE(choice, 0));
}

HIP_API hipDeviceSetSharedMemConfig(unsigned choice) {
    return CALL(choice <= HIP_LAST_SHARED_CONFIG ? hipSuccess : hipErrorInvalidValue);
}

HIP_API hipDeviceGetSharedMemConfig(unsigned *choice) {
    return CALL(GIVE(choice, SHARED_BANKS_OF_4_BYTES));
}

/* ROCm has left these to its profilers. */
HIP_API hipProfilerStart(void) {
    return CALL(hipErrorNotSupported);
}

HIP_API hipProfilerStop(void) {
    return CALL(hipErrorNotSupported);
}
