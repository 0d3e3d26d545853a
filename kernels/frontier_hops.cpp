// Finds the fewest edges that lead from one vertex of a graph to each of the others.
#include <hip/hip_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <initializer_list>
#include <utility>

#define CHECK(call)                                                                 \
    do {                                                                            \
        hipError_t status_ = (call);                                                \
        if (status_ != hipSuccess) {                                                \
            fprintf(stderr, "line %d: %s\n", __LINE__, hipGetErrorString(status_)); \
            exit(1);                                                                \
        }                                                                           \
    } while (0)

// A thread for each vertex of the frontier.
__global__ void expand(const int *start, const int *target, const int *frontier, int size,
                       int level, int *hops, int *next, int *count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= size)
        return;
    int v = frontier[i], end = start[v + 1];
    for (int k = start[v]; k < end; k++) {
        int w = target[k];
        if (atomicCAS(&hops[w], -1, level) == -1)
            next[atomicAdd(count, 1)] = w;
    }
}

int *to_device(const int *values, int count) {
    int *d_values;
    CHECK(hipMalloc(&d_values, count * sizeof(int)));
    CHECK(hipMemcpy(d_values, values, count * sizeof(int), hipMemcpyHostToDevice));
    return d_values;
}

int *device_ints(int count) {
    int *d_values;
    CHECK(hipMalloc(&d_values, count * sizeof(int)));
    return d_values;
}

// All arrays are on the host. The edges of vertex v lead to target[start[v]] and so on, up to
// target[start[v + 1] - 1]. hops has n elements, and gets -1 where no path leads.
void frontier_hops(const int *start, const int *target, int n, int source, int *hops) {
    int *d_start = to_device(start, n + 1), *d_target = to_device(target, start[n]);
    int *d_hops = device_ints(n), *d_count = device_ints(1);
    CHECK(hipMemset(d_hops, -1, n * sizeof(int)));
    CHECK(hipMemset(d_hops + source, 0, sizeof(int)));
    int *d_frontier = device_ints(n), *d_next = device_ints(n);
    CHECK(hipMemcpy(d_frontier, &source, sizeof(int), hipMemcpyHostToDevice));

    for (int level = 1, size = 1; size > 0; level++) {
        CHECK(hipMemset(d_count, 0, sizeof(int)));
        expand<<<(size + 255) / 256, 256>>>(d_start, d_target, d_frontier, size, level, d_hops,
                                            d_next, d_count);
        CHECK(hipGetLastError());
        CHECK(hipMemcpy(&size, d_count, sizeof(int), hipMemcpyDeviceToHost));
        std::swap(d_frontier, d_next);
    }

    CHECK(hipMemcpy(hops, d_hops, n * sizeof(int), hipMemcpyDeviceToHost));
    for (int *buffer : {d_start, d_target, d_hops, d_count, d_frontier, d_next})
        CHECK(hipFree(buffer));
}
