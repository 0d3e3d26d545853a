// One step of training on bfloat16 numbers: weights[i] -= rate * slopes[i].
#include <hip/hip_runtime.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>

#define CHECK(call)                                                                         \
    do {                                                                                    \
        hipError_t status_ = (call);                                                        \
        if (status_ != hipSuccess) {                                                        \
            fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, hipGetErrorString(status_)); \
            exit(1);                                                                        \
        }                                                                                   \
    } while (0)

__device__ float widen(uint16_t number) {
    return __uint_as_float((uint32_t)number << 16);
}

// Rounds to the nearest bfloat16, and a tie to the even one. The value must not be a NaN.
__device__ uint16_t narrow(float value) {
    uint32_t bits = __float_as_uint(value);
    uint32_t odd = (bits >> 16) & 1;
    return (bits + 0x7fff + odd) >> 16;
}

__global__ void descend(uint16_t *weights, const uint16_t *slopes, float rate, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        weights[i] = narrow(widen(weights[i]) - rate * widen(slopes[i]));
}

// Both arrays hold the bits of n bfloat16 numbers, in host memory.
void bfloat_step(uint16_t *weights, const uint16_t *slopes, float rate, int n) {
    size_t bytes = n * sizeof(uint16_t);
    uint16_t *d_weights, *d_slopes;
    CHECK(hipMalloc(&d_weights, bytes));
    CHECK(hipMalloc(&d_slopes, bytes));
    CHECK(hipMemcpy(d_weights, weights, bytes, hipMemcpyHostToDevice));
    CHECK(hipMemcpy(d_slopes, slopes, bytes, hipMemcpyHostToDevice));

    descend<<<(n + 255) / 256, 256>>>(d_weights, d_slopes, rate, n);
    CHECK(hipGetLastError());

    CHECK(hipMemcpy(weights, d_weights, bytes, hipMemcpyDeviceToHost));
    CHECK(hipFree(d_weights));
    CHECK(hipFree(d_slopes));
}
