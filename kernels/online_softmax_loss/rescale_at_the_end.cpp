// A wavefront for each row. The lanes agree on the maximum, rescale once, and then only add.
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

// Every lane gets the sum over its wavefront.
__device__ float wave_sum(float v) {
    for (int offset = warpSize / 2; offset > 0; offset /= 2)
        v += __shfl_xor(v, offset);
    return v;
}

__global__ void row_loss(const float *x, const int *targets, float *losses, int cols) {
    int row = blockIdx.x, t = threadIdx.x;
    const float *in = x + row * cols;
    float top = -FLT_MAX, sum = 0;
    if (t >= warpSize)
        return;
    for (int col = t; col < cols; col += warpSize) {
        float v = in[col];
        if (v > top) {
            sum = sum * expf(top - v) + 1;
            top = v;
        } else {
            sum += expf(v - top);
        }
    }
    float all = top;
    for (int offset = warpSize / 2; offset > 0; offset /= 2)
        all = fmaxf(all, __shfl_xor(all, offset));
    sum = wave_sum(sum * expf(top - all));
    if (t == 0)
        losses[row] = (all + logf(sum)) - in[targets[row]];
}

template <typename T> T *to_device(const T *values, size_t n) {
    T *copy;
    CHECK(hipMalloc(&copy, n * sizeof(T)));
    CHECK(hipMemcpy(copy, values, n * sizeof(T), hipMemcpyHostToDevice));
    return copy;
}

void online_softmax_loss(const float *x, const int *targets, float *losses, int rows, int cols) {
    float *d_x = to_device(x, rows * cols);
    int *d_targets = to_device(targets, rows);
    float *d_losses;
    CHECK(hipMalloc(&d_losses, rows * sizeof(float)));

    row_loss<<<rows, 64>>>(d_x, d_targets, d_losses, cols);
    CHECK(hipGetLastError());

    CHECK(hipMemcpy(losses, d_losses, rows * sizeof(float), hipMemcpyDeviceToHost));
    CHECK(hipFree(d_x));
    CHECK(hipFree(d_targets));
    CHECK(hipFree(d_losses));
}
