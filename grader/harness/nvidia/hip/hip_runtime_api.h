/* hiptutor's thin stand-in for HIP on NVIDIA: the host's side, where more than a name differs. */
#pragma once

#include "hiptutor_names.h"

#include <cuda_runtime.h>
#include <stdio.h>

#define HIP_SYMBOL(symbol) symbol

typedef void *hipDeviceptr_t;

/* CUDA 13 dropped the clock rates, and has never had an architecture's name. */
struct hipDeviceProp_t : cudaDeviceProp {
    int clockRate, memoryClockRate;
    size_t maxSharedMemoryPerMultiProcessor;
    char gcnArchName[256];
};

inline cudaError_t hipGetDeviceProperties(hipDeviceProp_t *properties, int device) {
    cudaError_t status = cudaGetDeviceProperties(properties, device);
    if (status != cudaSuccess)
        return status;
    cudaDeviceGetAttribute(&properties->clockRate, cudaDevAttrClockRate, device);
    cudaDeviceGetAttribute(&properties->memoryClockRate, cudaDevAttrMemoryClockRate, device);
    properties->maxSharedMemoryPerMultiProcessor = properties->sharedMemPerMultiprocessor;
    snprintf(properties->gcnArchName, sizeof properties->gcnArchName, "sm_%d%d", properties->major,
             properties->minor);
    return status;
}

inline cudaError_t hipInit(unsigned) {
    return cudaFree(nullptr);
}

template <class T> cudaError_t hipHostMalloc(T **pointer, size_t bytes, unsigned flags = 0) {
    return cudaHostAlloc((void **)pointer, bytes, flags);
}

inline cudaError_t hipMemcpyHtoD(void *to, const void *from, size_t bytes) {
    return cudaMemcpy(to, from, bytes, cudaMemcpyHostToDevice);
}

inline cudaError_t hipMemcpyDtoH(void *to, const void *from, size_t bytes) {
    return cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToHost);
}

inline cudaError_t hipMemcpyDtoD(void *to, const void *from, size_t bytes) {
    return cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToDevice);
}

inline cudaError_t hipMemcpyWithStream(void *to, const void *from, size_t bytes,
                                       cudaMemcpyKind kind, cudaStream_t stream) {
    cudaError_t status = cudaMemcpyAsync(to, from, bytes, kind, stream);
    return status == cudaSuccess ? cudaStreamSynchronize(stream) : status;
}

#if CUDART_VERSION >= 13000
inline cudaMemLocation hiptutor_location(int device) {
    cudaMemLocation location = {};
    location.type = device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice;
    location.id = device == cudaCpuDeviceId ? 0 : device;
    return location;
}

inline cudaError_t hipMemPrefetchAsync(const void *start, size_t bytes, int device,
                                       cudaStream_t stream = 0) {
    return cudaMemPrefetchAsync(start, bytes, hiptutor_location(device), 0, stream);
}

inline cudaError_t hipMemAdvise(const void *start, size_t bytes, cudaMemoryAdvise advice,
                                int device) {
    return cudaMemAdvise(start, bytes, advice, hiptutor_location(device));
}
#else
#define hipMemPrefetchAsync cudaMemPrefetchAsync
#define hipMemAdvise cudaMemAdvise
#endif
