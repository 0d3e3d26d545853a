// Right values, but the lanes of a wavefront are a whole row apart.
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

__global__ void softmax(const float *x, float *y, int rows, int cols) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= rows)
        return;
    float top = x[row * cols], sum = 0;
    for (int col = 0; col < cols; col++)
        top = fmaxf(top, x[row * cols + col]);
    for (int col = 0; col < cols; col++)
        sum += expf(x[row * cols + col] - top);
    for (int col = 0; col < cols; col++)
        y[row * cols + col] = expf(x[row * cols + col] - top) / sum;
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

    softmax<<<(rows + 31) / 32, 32>>>(d_x, d_y, rows, cols);
    CHECK(hipGetLastError());

    CHECK(hipMemcpy(y, d_y, rows * cols * sizeof(float), hipMemcpyDeviceToHost));
    CHECK(hipFree(d_x));
    CHECK(hipFree(d_y));
}
