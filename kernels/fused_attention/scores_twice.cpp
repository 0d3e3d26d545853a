// Computes each score twice, first for the maximum, and so never has to rescale.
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
constexpr int BLOCK = 32, TILE = 8;

__global__ void attend(const float *q, const float *k, const float *v, float *out, int n) {
    __shared__ float keys[TILE][DIM], values[TILE][DIM];
    int i = blockIdx.x * BLOCK + threadIdx.x, head = blockIdx.y * n;
    int end = min(n, (int)(blockIdx.x + 1) * BLOCK);
    float query[DIM], mixed[DIM] = {}, top = -INFINITY, sum = 0;
    for (int d = 0; d < DIM; d++)
        query[d] = q[(head + min(i, n - 1)) * DIM + d];
    for (int pass = 0; pass < 2; pass++) {
        for (int base = 0; base < end; base += TILE) {
            __syncthreads();
            for (int at = threadIdx.x; at < TILE * DIM; at += BLOCK) {
                int from = (head + min(base + at / DIM, n - 1)) * DIM + at % DIM;
                keys[at / DIM][at % DIM] = k[from];
                values[at / DIM][at % DIM] = v[from];
            }
            __syncthreads();
            for (int j = 0; j < TILE; j++) {
                if (base + j > i)
                    continue;
                float dot = 0;
                for (int d = 0; d < DIM; d++)
                    dot += query[d] * keys[j][d];
                if (pass == 0) {
                    top = fmaxf(top, dot);
                    continue;
                }
                float weight = expf((dot - top) * SCALE);
                sum += weight;
                for (int d = 0; d < DIM; d++)
                    mixed[d] += weight * values[j][d];
            }
        }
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
