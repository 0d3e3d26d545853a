// No atomics, but each row of the table reads all the ids.
#include <cstdio>
#include <cstdlib>
#include <hip/hip_runtime.h>

#define CHECK(call)                                                                         \
    do {                                                                                    \
        hipError_t status_ = (call);                                                        \
        if (status_ != hipSuccess) {                                                        \
            fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, hipGetErrorString(status_)); \
            exit(1);                                                                        \
        }                                                                                   \
    } while (0)

__global__ void gather(const int *ids, const float *dy, float *sums, int n, int rows, int width) {
    int cell = blockIdx.x * blockDim.x + threadIdx.x;
    if (cell >= rows * width)
        return;
    int id = cell / width, col = cell % width;
    float sum = 0;
    for (int i = 0; i < n; i++)
        if (ids[i] == id)
            sum += dy[i * width + col];
    sums[cell] = sum;
}

template <typename T> T *to_device(const T *values, size_t n) {
    T *copy;
    CHECK(hipMalloc(&copy, n * sizeof(T)));
    CHECK(hipMemcpy(copy, values, n * sizeof(T), hipMemcpyHostToDevice));
    return copy;
}

void embedding_gradient(const int *ids, const float *dy, float *sums, int n, int rows, int width) {
    int *d_ids = to_device(ids, n);
    float *d_dy = to_device(dy, n * width);
    float *d_sums;
    CHECK(hipMalloc(&d_sums, rows * width * sizeof(float)));

    gather<<<(rows * width + 255) / 256, 256>>>(d_ids, d_dy, d_sums, n, rows, width);
    CHECK(hipGetLastError());

    CHECK(hipMemcpy(sums, d_sums, rows * width * sizeof(float), hipMemcpyDeviceToHost));
    CHECK(hipFree(d_ids));
    CHECK(hipFree(d_dy));
    CHECK(hipFree(d_sums));
}
