// Counts, for each of a few long channels, the samples that are above a limit.
#include <hip/hip_runtime.h>

#include <cstdio>
#include <cstdlib>

#define CHECK(call)                                                                 \
    do {                                                                            \
        hipError_t status_ = (call);                                                \
        if (status_ != hipSuccess) {                                                \
            fprintf(stderr, "line %d: %s\n", __LINE__, hipGetErrorString(status_)); \
            exit(1);                                                                \
        }                                                                           \
    } while (0)

const int BLOCK = 256;

// blockIdx.y is the channel. The gridDim.x blocks of a channel share its samples.
__global__ void count_part(const float *samples, int *counts, int length, float limit) {
    __shared__ int of_block;
    if (threadIdx.x == 0)
        of_block = 0;
    __syncthreads();

    const float *channel = samples + (size_t)blockIdx.y * length;
    int mine = 0;
    for (int i = blockIdx.x * BLOCK + threadIdx.x; i < length; i += gridDim.x * BLOCK)
        mine += channel[i] > limit;
    for (int offset = warpSize / 2; offset > 0; offset /= 2)
        mine += __shfl_down(mine, offset);
    if (threadIdx.x % warpSize == 0)
        atomicAdd(&of_block, mine);
    __syncthreads();
    if (threadIdx.x == 0)
        atomicAdd(&counts[blockIdx.y], of_block);
}

void count_loud(const float *samples, int *counts, int channels, int length, float limit) {
    size_t bytes = (size_t)channels * length * sizeof(float);
    float *d_samples;
    int *d_counts;
    CHECK(hipMalloc(&d_samples, bytes));
    CHECK(hipMalloc(&d_counts, channels * sizeof(int)));
    CHECK(hipMemcpy(d_samples, samples, bytes, hipMemcpyHostToDevice));
    CHECK(hipMemset(d_counts, 0, channels * sizeof(int)));

    hipDeviceProp_t device;
    CHECK(hipGetDeviceProperties(&device, 0));
    int wanted = 4 * device.multiProcessorCount;
    int parts = (wanted + channels - 1) / channels;
    int useful = (length + BLOCK - 1) / BLOCK; // more blocks than this would have no samples
    if (parts > useful)
        parts = useful;
    count_part<<<dim3(parts, channels), BLOCK>>>(d_samples, d_counts, length, limit);
    CHECK(hipGetLastError());

    CHECK(hipMemcpy(counts, d_counts, channels * sizeof(int), hipMemcpyDeviceToHost));
    CHECK(hipFree(d_samples));
    CHECK(hipFree(d_counts));
}
