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

const int PART = 2048; // samples for each block

__global__ void count_part(const float *samples, int *counts, int length, float limit) {
    __shared__ int tree[BLOCK];
    int t = threadIdx.x, mine = 0;
    int end = min(length, (int)(blockIdx.x + 1) * PART);
    for (int i = blockIdx.x * PART + t; i < end; i += BLOCK)
        if (samples[blockIdx.y * length + i] > limit)
            mine++;
    tree[t] = mine;
    for (int half = BLOCK / 2; half > 0; half /= 2) {
        __syncthreads();
        if (t < half)
            tree[t] += tree[t + half];
    }
    if (t == 0)
        atomicAdd(&counts[blockIdx.y], tree[0]);
}

void count_loud(const float *samples, int *counts, int channels, int length, float limit) {
    size_t bytes = (size_t)channels * length * sizeof(float);
    float *d_samples;
    int *d_counts;
    CHECK(hipMalloc(&d_samples, bytes));
    CHECK(hipMalloc(&d_counts, channels * sizeof(int)));
    CHECK(hipMemcpy(d_samples, samples, bytes, hipMemcpyHostToDevice));
    CHECK(hipMemset(d_counts, 0, channels * sizeof(int)));

    int parts = (length + PART - 1) / PART;
    count_part<<<dim3(parts, channels), BLOCK>>>(d_samples, d_counts, length, limit);
    CHECK(hipGetLastError());

    CHECK(hipMemcpy(counts, d_counts, channels * sizeof(int), hipMemcpyDeviceToHost));
    CHECK(hipFree(d_samples));
    CHECK(hipFree(d_counts));
}
