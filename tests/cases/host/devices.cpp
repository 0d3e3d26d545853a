// Programs for two GPUs. A case with a line marked "<- CASE: KIND" has that mistake, and the rest are right.
#include "../device/frame.h"

__device__ int counter;
__global__ void add_one(int *values) { values[threadIdx.x] += 1; } // <- other_memory: wrong-device
__global__ void count(int *out) { *out = ++counter; }

static int *ones_on(int device) {
    hipSetDevice(device);
    int *values;
    hipMalloc(&values, 64 * sizeof(int));
    hipMemsetD32(values, 1, 64);
    return values;
}

static int first_and_free(int *values) {
    int first = 0;
    hipMemcpy(&first, values, sizeof first, hipMemcpyDeviceToHost);
    hipFree(values);
    return first;
}

CASE(each_its_own) {
    int devices = 0, *values[2] = {ones_on(0), ones_on(1)};
    size_t left[2], total;
    for (int i = 0; i < 2; i++) {
        hipSetDevice(i);
        count<<<1, 1>>>(values[i]);
        Buffer<char> more(i ? 1 << 20 : 1);
        hipMemGetInfo(&left[i], &total);
    }
    hipPointerAttribute_t attributes;
    hipPointerGetAttributes(&attributes, values[1]);
    hipGetDeviceCount(&devices);
    return devices == 2 && hipSetDevice(2) == hipErrorInvalidDevice && attributes.device == 1 &&
           left[0] - left[1] == (1 << 20) - 1 && first_and_free(values[0]) + first_and_free(values[1]) == 2;
}

CASE(peer_access) {
    int can = 0, *far = ones_on(1);
    hipDeviceSynchronize();
    hipSetDevice(0);
    hipDeviceCanAccessPeer(&can, 0, 1);
    bool enabled = !hipDeviceEnablePeerAccess(1, 0) && hipDeviceEnablePeerAccess(1, 0) == hipErrorPeerAccessAlreadyEnabled;
    add_one<<<1, 64>>>(far);
    return can && enabled && first_and_free(far) == 2 && !hipDeviceDisablePeerAccess(1);
}

CASE(peer_copy_between_kernels) {
    int *near = ones_on(0), *far = ones_on(1);
    hipSetDevice(0);
    add_one<<<1, 64>>>(near);
    hipMemcpyPeer(far, 1, near, 0, 64 * sizeof(int));
    hipSetDevice(1);
    add_one<<<1, 64>>>(far);
    return first_and_free(far) == 3 && first_and_free(near) == 2;
}

static bool hand_over(bool waits) {
    int *values[2];
    hipStream_t streams[2];
    hipEvent_t done;
    for (int i = 1; i >= 0; i--) {
        values[i] = ones_on(i);
        hipStreamCreate(&streams[i]);
    }
    hipEventCreate(&done);
    add_one<<<1, 64, 0, streams[0]>>>(values[0]);
    hipEventRecord(done, streams[0]);
    hipSetDevice(1);
    if (waits) hipStreamWaitEvent(streams[1], done, 0);
    hipMemcpyPeerAsync(values[1], 1, values[0], 0, 64 * sizeof(int), streams[1]); // <- no_event: missing-sync
    return first_and_free(values[1]) == 2 && first_and_free(values[0]) == 2;
}
CASE(event_between_devices) { return hand_over(true); }
CASE(no_event) { return hand_over(false); }

CASE(other_memory) {
    int *values = ones_on(0);
    hipSetDevice(1);
    add_one<<<1, 64>>>(values);
    return first_and_free(values);
}

CASE(other_stream) {
    int *values = ones_on(0);
    hipStream_t stream;
    hipStreamCreate(&stream);
    hipSetDevice(1);
    add_one<<<1, 64, 0, stream>>>(values); // <- other_stream: wrong-device
    return first_and_free(values);
}

CASE(other_event) {
    hipEvent_t event;
    hipEventCreate(&event);
    hipSetDevice(1);
    return hipEventRecord(event) == hipErrorInvalidHandle; // <- other_event: wrong-device
}

CASE(waits_for_the_wrong_device) {
    int *values;
    hipHostMalloc(&values, 64 * sizeof(int));
    memset(values, 0, 64 * sizeof(int));
    add_one<<<1, 64>>>(values);
    hipSetDevice(1);
    hipDeviceSynchronize();
    bool right = values[0] == 1; // <- waits_for_the_wrong_device: missing-sync
    hipHostFree(values);
    return right;
}
