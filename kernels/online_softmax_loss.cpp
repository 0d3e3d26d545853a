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

// Of some logits: the largest, and the sum of exp(logit - top).
struct Part {
    float top, sum;
};

__device__ Part merge(Part a, Part b) {
    float top = fmaxf(a.top, b.top);
    return {top, a.sum * expf(a.top - top) + b.sum * expf(b.top - top)};
}

__global__ void row_loss(const float *x, const int *targets, float *losses, int cols) {
    int row = blockIdx.x, t = threadIdx.x;
    const float *in = x + row * cols;
    __shared__ Part parts[BLOCK];

    Part mine = {-FLT_MAX, 0};
    for (int col = t; col < cols; col += BLOCK)
        mine = merge(mine, {in[col], 1});
    parts[t] = mine;
    __syncthreads();
    for (int half = BLOCK / 2; half > 0; half /= 2) {
        if (t < half)
            parts[t] = merge(parts[t], parts[t + half]);
        __syncthreads();
    }

    if (t == 0)
        losses[row] = parts[0].top - in[targets[row]] + logf(parts[0].sum);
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
