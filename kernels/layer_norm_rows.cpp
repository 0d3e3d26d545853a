// Layer norm: gives each row of x the mean 0 and the variance 1, then applies gain and bias.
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

constexpr float EPSILON = 1e-5f;

// Every lane gets the sum over its wavefront.
__device__ float wave_sum(float v) {
    for (int offset = warpSize / 2; offset > 0; offset /= 2)
        v += __shfl_xor(v, offset);
    return v;
}

__global__ void normalise(const float *x, const float *gain, const float *bias, float *y, int rows,
                          int cols) {
    int thread = blockIdx.x * blockDim.x + threadIdx.x;
    int row = thread / warpSize, lane = thread % warpSize;
    if (row >= rows)
        return;
    const float *in = x + row * cols;
    float *out = y + row * cols;

    float sum = 0;
    for (int col = lane; col < cols; col += warpSize)
        sum += in[col];
    float mean = wave_sum(sum) / cols;

    // Subtract first, while the digits in which the values differ are still there.
    float squares = 0;
    for (int col = lane; col < cols; col += warpSize) {
        float distance = in[col] - mean;
        squares += distance * distance;
    }
    float variance = wave_sum(squares) / cols;

    float scale = rsqrtf(variance + EPSILON);
    for (int col = lane; col < cols; col += warpSize)
        out[col] = (in[col] - mean) * scale * gain[col] + bias[col];
}

template <typename T> T *to_device(const T *values, size_t n) {
    T *copy;
    CHECK(hipMalloc(&copy, n * sizeof(T)));
    CHECK(hipMemcpy(copy, values, n * sizeof(T), hipMemcpyHostToDevice));
    return copy;
}

void layer_norm_rows(const float *x, const float *gain, const float *bias, float *y, int rows,
                     int cols) {
    float *d_x = to_device(x, rows * cols);
    float *d_gain = to_device(gain, cols);
    float *d_bias = to_device(bias, cols);
    float *d_y;
    CHECK(hipMalloc(&d_y, rows * cols * sizeof(float)));

    // A block of 256 threads has at least four wavefronts, so it covers four rows.
    normalise<<<(rows + 3) / 4, 256>>>(d_x, d_gain, d_bias, d_y, rows, cols);
    CHECK(hipGetLastError());

    CHECK(hipMemcpy(y, d_y, rows * cols * sizeof(float), hipMemcpyDeviceToHost));
    CHECK(hipFree(d_x));
    CHECK(hipFree(d_gain));
    CHECK(hipFree(d_bias));
    CHECK(hipFree(d_y));
}
