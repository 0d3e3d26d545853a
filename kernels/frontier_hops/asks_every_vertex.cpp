// Has no frontier: at each level, every vertex looks whether it is its turn.
#include <hip/hip_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <initializer_list>

#define CHECK(call)                                                                 \
    do {                                                                            \
        hipError_t status_ = (call);                                                \
        if (status_ != hipSuccess) {                                                \
            fprintf(stderr, "line %d: %s\n", __LINE__, hipGetErrorString(status_)); \
            exit(1);                                                                \
        }                                                                           \
    } while (0)

__global__ void sweep(const int *start, const int *target, int n, int level, const int *before,
                      int *hops, int *changed) {
    int v = blockIdx.x * blockDim.x + threadIdx.x;
    if (v < n && before[v] == level - 1)
        for (int k = start[v]; k < start[v + 1]; k++)
            if (before[target[k]] == -1) {
                hops[target[k]] = level;
                *changed = 1;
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
    int *d_before = device_ints(n);
    for (int level = 1, changed = 1; changed; level++) {
        CHECK(hipMemset(d_count, 0, sizeof(int)));
        CHECK(hipMemcpy(d_before, d_hops, n * sizeof(int), hipMemcpyDeviceToDevice));
        sweep<<<(n + 255) / 256, 256>>>(d_start, d_target, n, level, d_before, d_hops, d_count);
        CHECK(hipGetLastError());
        CHECK(hipMemcpy(&changed, d_count, sizeof(int), hipMemcpyDeviceToHost));
    }

    CHECK(hipMemcpy(hops, d_hops, n * sizeof(int), hipMemcpyDeviceToHost));
    for (int *buffer : {d_start, d_target, d_hops, d_count, d_before})
        CHECK(hipFree(buffer));
}
