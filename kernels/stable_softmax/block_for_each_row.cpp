// A block for each row, with trees in shared memory. It keeps the exponentials in y.
#include <cmath>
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

constexpr int BLOCK = 128;

__device__ float combine(float v, bool largest) {
    __shared__ float cells[BLOCK];
    int t = threadIdx.x;
    cells[t] = v;
    __syncthreads();
    for (int half = BLOCK / 2; half > 0; half /= 2) {
        if (t < half)
            cells[t] = largest ? fmaxf(cells[t], cells[t + half]) : cells[t] + cells[t + half];
        __syncthreads();
    }
    v = cells[0];
    __syncthreads();
    return v;
}

__global__ void softmax(const float *x, float *y, int cols) {
    int first = blockIdx.x * cols + threadIdx.x, end = (blockIdx.x + 1) * cols;
    float top = -INFINITY, sum = 0;
    for (int i = first; i < end; i += BLOCK)
        top = fmaxf(top, x[i]);
    top = combine(top, true);
    for (int i = first; i < end; i += BLOCK) {
        y[i] = __expf(x[i] - top);
        sum += y[i];
    }
    float scale = 1 / combine(sum, false);
    for (int i = first; i < end; i += BLOCK)
        y[i] *= scale;
}

template <typename T> T *to_device(const T *values, size_t n) {
    T *copy;
    CHECK(hipMalloc(&copy, n * sizeof(T)));
    CHECK(hipMemcpy(copy, values, n * sizeof(T), hipMemcpyHostToDevice));
    return copy;
}

void stable_softmax(const float *x, float *y, int rows, int cols) {
    float *d_x = to_device(x, rows * cols);
    float *d_y;
    CHECK(hipMalloc(&d_y, rows * cols * sizeof(float)));

    softmax<<<rows, BLOCK>>>(d_x, d_y, cols);
    CHECK(hipGetLastError());

    CHECK(hipMemcpy(y, d_y, rows * cols * sizeof(float), hipMemcpyDeviceToHost));
    CHECK(hipFree(d_x));
    CHECK(hipFree(d_y));
}
