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
constexpr int BLOCK = 64;      // queries in a block, and keys in a tile

__global__ void attend(const float *q, const float *k, const float *v, float *out, int n) {
    __shared__ float keys[BLOCK * DIM], values[BLOCK * DIM];
    int first = blockIdx.x * BLOCK, i = first + threadIdx.x, head = blockIdx.y * n;

    float query[DIM], mixed[DIM] = {}, top = -FLT_MAX, sum = 0;
    for (int d = 0; d < DIM; d++)
        query[d] = i < n ? q[(head + i) * DIM + d] * SCALE : 0;

    // No query of this block sees a later tile than its own.
    for (int base = 0; base <= first; base += BLOCK) {
        int count = min(BLOCK, n - base);
        for (int at = threadIdx.x; at < count * DIM; at += BLOCK) {
            keys[at] = k[(head + base) * DIM + at];
            values[at] = v[(head + base) * DIM + at];
        }
        __syncthreads(); // the tiles are full
        for (int j = 0; j < count && base + j <= i; j++) {
            float score = 0;
            for (int d = 0; d < DIM; d++)
                score += query[d] * keys[j * DIM + d];
            float new_top = fmaxf(top, score);
            float shrink = expf(top - new_top), weight = expf(score - new_top);
            top = new_top;
            sum = sum * shrink + weight;
            for (int d = 0; d < DIM; d++)
                mixed[d] = mixed[d] * shrink + weight * values[j * DIM + d];
        }
        __syncthreads(); // and no longer needed
    }

    if (i < n)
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

    dim3 grid((n + BLOCK - 1) / BLOCK, heads);
    attend<<<grid, BLOCK>>>(d_q, d_k, d_v, d_out, n);
    CHECK(hipGetLastError());

    CHECK(hipMemcpy(out, d_out, heads * n * DIM * sizeof(float), hipMemcpyDeviceToHost));
    CHECK(hipFree(d_q));
    CHECK(hipFree(d_k));
    CHECK(hipFree(d_v));
    CHECK(hipFree(d_out));
}
