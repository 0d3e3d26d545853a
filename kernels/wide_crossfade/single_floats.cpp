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
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = blend(a[i], b[i], t);
}

void wide_crossfade(const float *a, const float *b, float *out, float t, int n) {
    size_t bytes = n * sizeof(float);
    float *d_a, *d_b, *d_out;
    CHECK(hipMalloc(&d_a, bytes));
    CHECK(hipMalloc(&d_b, bytes));
    CHECK(hipMalloc(&d_out, bytes));
    CHECK(hipMemcpy(d_a, a, bytes, hipMemcpyHostToDevice));
    CHECK(hipMemcpy(d_b, b, bytes, hipMemcpyHostToDevice));

    int threads = n;
    fade<<<(threads + 255) / 256, 256>>>(d_a, d_b, d_out, t, n);
    CHECK(hipGetLastError());

    CHECK(hipMemcpy(out, d_out, bytes, hipMemcpyDeviceToHost));
    CHECK(hipFree(d_a));
    CHECK(hipFree(d_b));
    CHECK(hipFree(d_out));
}
