// Lists the positions of each id first. The sums then need no atomics, and are reproducible.
#include <cstdio>
#include <cstdlib>
#include <hip/hip_runtime.h>
#include <vector>

#define CHECK(call)                                                                         \
    do {                                                                                    \
        hipError_t status_ = (call);                                                        \
        if (status_ != hipSuccess) {                                                        \
            fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, hipGetErrorString(status_)); \
            exit(1);                                                                        \
        }                                                                                   \
    } while (0)

__global__ void gather(const int *starts, const int *order, const float *dy, float *sums,
                       int width) {
    int id = blockIdx.x, begin = starts[id], end = starts[id + 1];
    for (int col = threadIdx.x; col < width; col += blockDim.x) {
        float sum = 0;
        for (int at = begin; at < end; at++)
            sum += dy[order[at] * width + col];
        sums[id * width + col] = sum;
    }
}

template <typename T> T *to_device(const T *values, size_t n) {
    T *copy;
    CHECK(hipMalloc(&copy, n * sizeof(T)));
    CHECK(hipMemcpy(copy, values, n * sizeof(T), hipMemcpyHostToDevice));
    return copy;
}

void embedding_gradient(const int *ids, const float *dy, float *sums, int n, int rows, int width) {
    float *d_dy = to_device(dy, n * width);
    float *d_sums;
    CHECK(hipMalloc(&d_sums, rows * width * sizeof(float)));

    std::vector<int> starts(rows + 1), order(n);
    for (int i = 0; i < n; i++)
        starts[ids[i]]++;
    for (int id = 0; id < rows; id++)
        starts[id + 1] += starts[id];
    for (int i = n - 1; i >= 0; i--)
        order[--starts[ids[i]]] = i;
    int *d_starts = to_device(starts.data(), rows + 1), *d_order = to_device(order.data(), n);
    gather<<<rows, 64>>>(d_starts, d_order, d_dy, d_sums, width);
    CHECK(hipGetLastError());

    CHECK(hipMemcpy(sums, d_sums, rows * width * sizeof(float), hipMemcpyDeviceToHost));
    CHECK(hipFree(d_dy));
    CHECK(hipFree(d_sums));
    CHECK(hipFree(d_starts));
    CHECK(hipFree(d_order));
}
