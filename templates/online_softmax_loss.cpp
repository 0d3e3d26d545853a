// losses[row] is minus the logarithm of the softmax of that row of x, at column targets[row].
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

constexpr int BLOCK = 256;

__global__ void row_loss(const float *x, const int *targets, float *losses, int cols) {
    int row = blockIdx.x, t = threadIdx.x;
    const float *in = x + row * cols;
    __shared__ float tops[BLOCK], sums[BLOCK];

    // TODO: these two passes over the row should be one.
    float top = -FLT_MAX;
    for (int col = t; col < cols; col += BLOCK)
        top = fmaxf(top, in[col]);
    tops[t] = top;
    __syncthreads();
    for (int half = BLOCK / 2; half > 0; half /= 2) {
        if (t < half)
            tops[t] = fmaxf(tops[t], tops[t + half]);
        __syncthreads();
    }

    float sum = 0;
    for (int col = t; col < cols; col += BLOCK)
        sum += expf(in[col] - tops[0]);
    sums[t] = sum;
    __syncthreads();
    for (int half = BLOCK / 2; half > 0; half /= 2) {
        if (t < half)
            sums[t] += sums[t + half];
        __syncthreads();
    }

    if (t == 0)
        losses[row] = tops[0] - in[targets[row]] + logf(sums[0]);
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

    row_loss<<<rows, BLOCK>>>(d_x, d_targets, d_losses, cols);
    CHECK(hipGetLastError());

    CHECK(hipMemcpy(losses, d_losses, rows * sizeof(float), hipMemcpyDeviceToHost));
    CHECK(hipFree(d_x));
    CHECK(hipFree(d_targets));
    CHECK(hipFree(d_losses));
}
