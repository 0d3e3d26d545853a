// Runs all rounds of gossip in one cooperative launch.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <hip/hip_runtime.h>

// This one comes after hip_runtime.h.
#include <hip/hip_cooperative_groups.h>

#define CHECK(call)                                                                 \
    do {                                                                            \
        hipError_t status_ = (call);                                                \
        if (status_ != hipSuccess) {                                                \
            fprintf(stderr, "line %d: %s\n", __LINE__, hipGetErrorString(status_)); \
            exit(1);                                                                \
        }                                                                           \
    } while (0)

const int BLOCK = 256;

__global__ void gossip(float *now, float *next, const int *source, int n, int rounds) {
    cooperative_groups::grid_group grid = cooperative_groups::this_grid();
    int first = blockIdx.x * blockDim.x + threadIdx.x, threads = gridDim.x * blockDim.x;
    for (int round = 0; round < rounds; round++) {
        for (int i = first; i < n; i += threads)
            next[i] = 0.75f * now[i] + 0.25f * now[source[i]];
        grid.sync();
        float *old = now;
        now = next;
        next = old;
    }
}

void gossip_rounds(float *opinion, const int *source, int n, int rounds) {
    int units, each;
    CHECK(hipDeviceGetAttribute(&units, hipDeviceAttributeMultiprocessorCount, 0));
    CHECK(hipOccupancyMaxActiveBlocksPerMultiprocessor(&each, gossip, BLOCK, 0));
    int blocks = std::min(units * each, (n + BLOCK - 1) / BLOCK);

    float *d_even, *d_odd;
    int *d_source;
    CHECK(hipMalloc(&d_even, n * sizeof(float)));
    CHECK(hipMalloc(&d_odd, n * sizeof(float)));
    CHECK(hipMalloc(&d_source, n * sizeof(int)));
    CHECK(hipMemcpy(d_even, opinion, n * sizeof(float), hipMemcpyHostToDevice));
    CHECK(hipMemcpy(d_source, source, n * sizeof(int), hipMemcpyHostToDevice));
    void *arguments[] = {&d_even, &d_odd, &d_source, &n, &rounds};
    CHECK(hipLaunchCooperativeKernel((void *)gossip, blocks, BLOCK, arguments, 0, 0));
    float *d_result = rounds % 2 == 0 ? d_even : d_odd;
    CHECK(hipMemcpy(opinion, d_result, n * sizeof(float), hipMemcpyDeviceToHost));
    CHECK(hipFree(d_even));
    CHECK(hipFree(d_odd));
    CHECK(hipFree(d_source));
}
