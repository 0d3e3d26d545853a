// Fades from one recording to another: out = (1 - t) * a + t * b.
#include <hip/hip_runtime.h>

#include <cstdio>
#include <cstdlib>

#define CHECK(call)                                                                 \
    do {                                                                            \
        hipError_t status_ = (call);                                                \
        if (status_ != hipSuccess) {                                                \
            fprintf(stderr, "line %d: %s\n", __LINE__, hipGetErrorString(status_)); \
            exit(1);                                                                \
        }                                                                           \
    } while (0)

__device__ float blend(float a, float b, float t) {
    return (1 - t) * a + t * b;
}

__global__ void fade(const float *a, const float *b, float *out, float t, int n) {
    int group = blockIdx.x * blockDim.x + threadIdx.x;
    if (group < n / 4) {
        float4 p = reinterpret_cast<const float4 *>(a)[group];
        float4 q = reinterpret_cast<const float4 *>(b)[group];
        reinterpret_cast<float4 *>(out)[group] = make_float4(
            blend(p.x, q.x, t), blend(p.y, q.y, t), blend(p.z, q.z, t), blend(p.w, q.w, t));
    }
    if (group < n % 4) { // the tail
        int i = n / 4 * 4 + group;
        out[i] = blend(a[i], b[i], t);
    }
}

void wide_crossfade(const float *a, const float *b, float *out, float t, int n) {
    size_t bytes = n * sizeof(float);
    float *d_a, *d_b, *d_out;
    CHECK(hipMalloc(&d_a, bytes));
    CHECK(hipMalloc(&d_b, bytes));
    CHECK(hipMalloc(&d_out, bytes));
    CHECK(hipMemcpy(d_a, a, bytes, hipMemcpyHostToDevice));
    CHECK(hipMemcpy(d_b, b, bytes, hipMemcpyHostToDevice));

    int threads = (n + 3) / 4;
    fade<<<(threads + 255) / 256, 256>>>(d_a, d_b, d_out, t, n);
    CHECK(hipGetLastError());

    CHECK(hipMemcpy(out, d_out, bytes, hipMemcpyDeviceToHost));
    CHECK(hipFree(d_a));
    CHECK(hipFree(d_b));
    CHECK(hipFree(d_out));
}
