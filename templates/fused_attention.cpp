// Causal attention. Each of q, k, v and out is [heads][n][DIM].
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

constexpr int DIM = 16;
constexpr float SCALE = 0.25f; // 1 / sqrt(DIM)
constexpr int BLOCK = 64;

// TODO: make these two kernels one, which needs no matrix of scores.
__global__ void score(const float *q, const float *k, float *scores, int n) {
    int i = blockIdx.x * BLOCK + threadIdx.x, head = blockIdx.y * n;
    if (i >= n)
        return;
    for (int j = 0; j <= i; j++) {
        float dot = 0;
        for (int d = 0; d < DIM; d++)
            dot += q[(head + i) * DIM + d] * k[(head + j) * DIM + d];
        scores[(head + i) * n + j] = dot * SCALE;
    }
}

__global__ void mix(const float *scores, const float *v, float *out, int n) {
    int i = blockIdx.x * BLOCK + threadIdx.x, head = blockIdx.y * n;
    if (i >= n)
        return;
    const float *row = scores + (head + i) * n;
    float top = -FLT_MAX, sum = 0, mixed[DIM] = {};
    for (int j = 0; j <= i; j++)
        top = fmaxf(top, row[j]);
    for (int j = 0; j <= i; j++) {
        float weight = expf(row[j] - top);
        sum += weight;
        for (int d = 0; d < DIM; d++)
            mixed[d] += weight * v[(head + j) * DIM + d];
    }
    for (int d = 0; d < DIM; d++)
        out[(head + i) * DIM + d] = mixed[d] / sum;
}

template <typename T> T *to_device(const T *values, size_t n) {
    T *copy;
    CHECK(hipMalloc(&copy, n * sizeof(T)));
    CHECK(hipMemcpy(copy, values, n * sizeof(T), hipMemcpyHostToDevice));
    return copy;
}

void fused_attention(const float *q, const float *k, const float *v, float *out, int heads, int n) {
    float *d_q = to_device(q, heads * n * DIM);
    float *d_k = to_device(k, heads * n * DIM);
    float *d_v = to_device(v, heads * n * DIM);
    float *d_out;
    CHECK(hipMalloc(&d_out, heads * n * DIM * sizeof(float)));

    float *d_scores;
    CHECK(hipMalloc(&d_scores, sizeof(float) * heads * n * n));
    dim3 grid((n + BLOCK - 1) / BLOCK, heads);
    score<<<grid, BLOCK>>>(d_q, d_k, d_scores, n);
    CHECK(hipGetLastError());
    mix<<<grid, BLOCK>>>(d_scores, d_v, d_out, n);
    CHECK(hipGetLastError());

    CHECK(hipMemcpy(out, d_out, heads * n * DIM * sizeof(float), hipMemcpyDeviceToHost));
    CHECK(hipFree(d_q));
    CHECK(hipFree(d_k));
    CHECK(hipFree(d_v));
    CHECK(hipFree(d_out));
    CHECK(hipFree(d_scores));
}
