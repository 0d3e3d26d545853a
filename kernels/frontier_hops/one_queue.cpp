// All frontiers lie end to end in one queue. An unsigned minimum claims a vertex.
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

__global__ void visit(const int *start, const int *target, int *queue, int head, int tail,
                      unsigned level, unsigned *hops, int *added) {
    int at = head + blockIdx.x * blockDim.x + threadIdx.x;
    if (at < tail)
        for (int k = start[queue[at]]; k < start[queue[at] + 1]; k++) {
            int w = target[k];
            if (atomicMin(hops + w, level) > level)
                queue[1 + atomicAdd(added, 1)] = w;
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
    int *d_queue = device_ints(n);
    CHECK(hipMemcpy(d_queue, &source, sizeof(int), hipMemcpyHostToDevice));
    CHECK(hipMemset(d_count, 0, sizeof(int)));
    int head = 0, added = 0, level = 0;
    while (head <= added) {
        int tail = added + 1;
        visit<<<(tail - head + 1023) / 1024, 1024>>>(d_start, d_target, d_queue, head, tail,
                                                     ++level, (unsigned *)d_hops, d_count);
        CHECK(hipGetLastError());
        CHECK(hipMemcpy(&added, d_count, sizeof(int), hipMemcpyDeviceToHost));
        head = tail;
    }

    CHECK(hipMemcpy(hops, d_hops, n * sizeof(int), hipMemcpyDeviceToHost));
    for (int *buffer : {d_start, d_target, d_hops, d_count, d_queue})
        CHECK(hipFree(buffer));
}
