// At most one block for each compute unit. Each round gathers, and then updates in place.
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

namespace cg = cooperative_groups;

__global__ void gossip(float *opinion, float *heard, const int *source, int n, int rounds) {
    cg::grid_group grid = cg::this_grid();
    int me = grid.thread_rank(), all = grid.size();
    while (rounds-- > 0) {
        for (int i = me; i < n; i += all)
            heard[i] = opinion[source[i]];
        grid.sync();
        for (int i = me; i < n; i += all)
            opinion[i] += (heard[i] - opinion[i]) / 4;
        grid.sync();
    }
}

void gossip_rounds(float *opinion, const int *source, int n, int rounds) {
    hipDeviceProp_t gpu;
    CHECK(hipGetDeviceProperties(&gpu, 0));
    int blocks = n < 128 * gpu.multiProcessorCount ? (n + 127) / 128 : gpu.multiProcessorCount;
    float *d_opinion;
    int *d_source;
    CHECK(hipMalloc(&d_opinion, 2 * n * sizeof(float)));
    CHECK(hipMalloc(&d_source, n * sizeof(int)));
    float *d_heard = d_opinion + n;
    CHECK(hipMemcpy(d_opinion, opinion, n * sizeof(float), hipMemcpyHostToDevice));
    CHECK(hipMemcpy(d_source, source, n * sizeof(int), hipMemcpyHostToDevice));
    void *arguments[] = {&d_opinion, &d_heard, &d_source, &n, &rounds};
    CHECK(hipLaunchCooperativeKernel((void *)gossip, dim3(blocks), dim3(128), arguments, 0, 0));
    CHECK(hipMemcpy(opinion, d_opinion, n * sizeof(float), hipMemcpyDeviceToHost));
    CHECK(hipFree(d_opinion));
    CHECK(hipFree(d_source));
}
