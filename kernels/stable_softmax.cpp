// Each row of y is the softmax of that row of x. Both are rows x cols, row-major.
#include <cfloat>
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

// Every lane gets the largest value of its wavefront.
__device__ float wave_max(float v) {
    for (int offset = warpSize / 2; offset > 0; offset /= 2)
        v = fmaxf(v, __shfl_xor(v, offset));
    return v;
}

// Every lane gets the sum over its wavefront.
__device__ float wave_sum(float v) {
    for (int offset = warpSize / 2; offset > 0; offset /= 2)
        v += __shfl_xor(v, offset);
    return v;
}

__global__ void softmax(const float *x, float *y, int rows, int cols) {
    int thread = blockIdx.x * blockDim.x + threadIdx.x;
    int row = thread / warpSize, lane = thread % warpSize;
    if (row >= rows)
        return;
    const float *in = x + row * cols;
    float *out = y + row * cols;

    float top = -FLT_MAX;
    for (int col = lane; col < cols; col += warpSize)
        top = fmaxf(top, in[col]);
    top = wave_max(top);

    float sum = 0;
    for (int col = lane; col < cols; col += warpSize)
        sum += expf(in[col] - top);
    sum = wave_sum(sum);

    for (int col = lane; col < cols; col += warpSize)
        out[col] = expf(in[col] - top) / sum;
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

    // A block of 256 threads has at least four wavefronts, so it covers four rows.
    softmax<<<(rows + 3) / 4, 256>>>(d_x, d_y, rows, cols);
    CHECK(hipGetLastError());

    CHECK(hipMemcpy(y, d_y, rows * cols * sizeof(float), hipMemcpyDeviceToHost));
    CHECK(hipFree(d_x));
    CHECK(hipFree(d_y));
}
