// Adds two vectors.
#include <hip/hip_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

static void require(hipError_t status, const char *step) {
    if (status == hipSuccess)
        return;
    fprintf(stderr, "%s: %s\n", step, hipGetErrorString(status));
    exit(1);
}

// The number of this thread within its warp.
__device__ unsigned lane_number() {
    return threadIdx.x % warpSize;
}

// Each warp adds one run of 4 * warpSize elements.
__global__ void add(const float *a, const float *b, float *sum, int n) {
    int warp = (blockIdx.x * blockDim.x + threadIdx.x) / warpSize;
    for (int k = 0; k < 4; k++) {
        int i = (4 * warp + k) * warpSize + lane_number();
        if (i < n)
            sum[i] = a[i] + b[i];
    }
}

void add_vectors(const float *a, const float *b, float *sum, int n) {
    size_t bytes = n * sizeof(float);
    float *pinned, *d_a, *d_b, *d_sum;
    require(hipHostMalloc((void **)&pinned, bytes), "pinning");
    require(hipMalloc(&d_a, bytes), "allocating a");
    require(hipMalloc(&d_b, bytes), "allocating b");
    require(hipMalloc(&d_sum, bytes), "allocating the sum");
    hipStream_t stream;
    require(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking), "making a stream");

    require(hipMemcpyAsync(d_a, a, bytes, hipMemcpyHostToDevice, stream), "copying a");
    require(hipMemcpyAsync(d_b, b, bytes, hipMemcpyHostToDevice, stream), "copying b");
    add<<<(n + 1023) / 1024, 256, 0, stream>>>(d_a, d_b, d_sum, n);
    require(hipGetLastError(), "launching");
    require(hipMemcpyAsync(pinned, d_sum, bytes, hipMemcpyDeviceToHost, stream), "copying back");
    require(hipStreamSynchronize(stream), "waiting");
    memcpy(sum, pinned, bytes);

    hipStreamDestroy(stream);
    hipHostFree(pinned);
    hipFree(d_a);
    hipFree(d_b);
    hipFree(d_sum);
}
