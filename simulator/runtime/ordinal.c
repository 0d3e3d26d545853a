/* HIP's functions that count and choose devices, and that give one access to another. */
#include "simulator/runtime/ordinal.h"

#include "simulator/runtime/call.h"
#include "simulator/runtime/link.h"

static _Thread_local unsigned current;
static ordinal_set peers[MOST_DEVICES];

bool ordinal_is_valid(int device) {
    return (unsigned)device < the_options()->devices;
}

unsigned ordinal_current(void) {
    return current;
}

ordinal_set ordinal_peers(unsigned ordinal) {
    return peers[ordinal];
}

void ordinal_forget_peers(unsigned ordinal) {
    peers[ordinal] = 0;
}

static enum hip_error make_current(int device) {
    return ON_DEVICE(device, (current = (unsigned)device, hipSuccess));
}

HIP_API hipGetDeviceCount(int *count) {
    return CALL(GIVE(count, (int)the_options()->devices));
}

HIP_API hipGetDevice(int *device) {
    return CALL(GIVE(device, (int)current));
}

HIP_API hipSetDevice(int device) {
    return CALL(make_current(device));
}

HIP_API hipDeviceGet(int *device, int ordinal) {
    return CALL(ON_DEVICE(ordinal, GIVE(device, ordinal)));
}

#define CHOOSE_DEVICE(name)                                           \
    HIP_API name(int *device, const void *wanted) {                   \
        return CALL(wanted ? GIVE(device, 0) : hipErrorInvalidValue); \
    }
CHOOSE_DEVICE(hipChooseDevice)
CHOOSE_DEVICE(hipChooseDeviceR0000)
CHOOSE_DEVICE(hipChooseDeviceR0600)

static bool are_peers(int device, int other) {
    return ordinal_is_valid(device) && ordinal_is_valid(other) && device != other;
}

HIP_API hipDeviceCanAccessPeer(int *can, int device, int peer) {
    return CALL(ON_DEVICE(device, ON_DEVICE(peer, GIVE(can, device != peer))));
}

static enum hip_error switch_access(int peer, bool enable) {
    if (!are_peers((int)current, peer))
        return hipErrorInvalidDevice;
    if ((peers[current] >> peer & 1) == enable)
        return enable ? hipErrorPeerAccessAlreadyEnabled : hipErrorPeerAccessNotEnabled;
    peers[current] ^= (ordinal_set)1 << peer;
    return hipSuccess;
}

HIP_API hipDeviceEnablePeerAccess(int peer, unsigned flags) {
    return CALL(flags ? hipErrorInvalidValue : switch_access(peer, true));
}

HIP_API hipDeviceDisablePeerAccess(int peer) {
    return CALL(switch_access(peer, false));
}

/* The cards are joined by PCIe, through the host: two hops. The number is HSA's for that link. */
enum { LINK_PCIE = 2, LINK_HOPS = 2 };

HIP_API hipDeviceGetP2PAttribute(int *value, unsigned attribute, int from, int to) {
    enum { RANK, CAN_ACCESS, HAS_ATOMICS, HAS_ARRAYS, ATTRIBUTES };
    static const int values[ATTRIBUTES] = {[RANK] = LINK_PCIE, [CAN_ACCESS] = 1, [HAS_ATOMICS] = 1};
    return CALL(!are_peers(from, to)     ? hipErrorInvalidDevice
                : attribute < ATTRIBUTES ? GIVE(value, values[attribute])
                                         : hipErrorInvalidValue);
}

HIP_API hipExtGetLinkTypeAndHopCount(int from, int to, uint32_t *type, uint32_t *hops) {
    return CALL(from == to || !hops   ? hipErrorInvalidValue
                : are_peers(from, to) ? (*hops = LINK_HOPS, GIVE(type, LINK_PCIE))
                                      : hipErrorInvalidDevice);
}

/* The driver-style API has one context for each device. */
static char contexts[MOST_DEVICES];

static hip_handle context_of(unsigned ordinal) {
    return (hip_handle)&contexts[ordinal];
}

/* -1 for anything that is no context. */
static int device_of(hip_handle context) {
    uintptr_t index = (uintptr_t)context - (uintptr_t)contexts;
    return index < the_options()->devices ? (int)index : -1;
}

HIP_API hipCtxCreate(hip_handle *context, unsigned flags, int device) {
    return CALL(flags > HIP_DEVICE_FLAGS             ? hipErrorInvalidValue
                : make_current(device) == hipSuccess ? GIVE(context, context_of(current))
                                                     : hipErrorInvalidDevice);
}

HIP_API hipDevicePrimaryCtxRetain(hip_handle *context, int device) {
    return CALL(ON_DEVICE(device, GIVE(context, context_of((unsigned)device))));
}

HIP_API hipDevicePrimaryCtxRelease(int device) {
    return CALL(ON_DEVICE(device, hipSuccess));
}

HIP_API hipCtxGetCurrent(hip_handle *context) {
    return CALL(GIVE(context, context_of(current)));
}

HIP_API hipCtxGetDevice(int *device) {
    return CALL(GIVE(device, (int)current));
}

HIP_API hipCtxSetCurrent(hip_handle context) {
    return CALL(!context || make_current(device_of(context)) == hipSuccess
                    ? hipSuccess
                    : hipErrorInvalidContext);
}

HIP_API hipCtxDestroy(hip_handle context) {
    return CALL(device_of(context) >= 0 ? hipSuccess : hipErrorInvalidContext);
}
