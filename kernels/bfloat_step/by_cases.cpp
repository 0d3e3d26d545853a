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

__global__ void descend(uint16_t *weights, const uint16_t *slopes, float rate, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        float weight = __uint_as_float(weights[i] * 65536u),
              slope = __uint_as_float(slopes[i] * 65536u);
        unsigned bits = __float_as_uint(fmaf(-rate, slope, weight));
        unsigned kept = bits >> 16, dropped = bits & 0xffff;
        if (dropped > 0x8000 || (dropped == 0x8000 && kept % 2 == 1))
            kept++;
        weights[i] = kept;
    }
}

// Both arrays hold the bits of n bfloat16 numbers, in host memory.
void bfloat_step(uint16_t *weights, const uint16_t *slopes, float rate, int n) {
    size_t bytes = n * sizeof(uint16_t);
    uint16_t *d_weights, *d_slopes;
    CHECK(hipMalloc(&d_weights, bytes));
    CHECK(hipMalloc(&d_slopes, bytes));
    CHECK(hipMemcpy(d_weights, weights, bytes, hipMemcpyHostToDevice));
    CHECK(hipMemcpy(d_slopes, slopes, bytes, hipMemcpyHostToDevice));

    descend<<<104, 128>>>(d_weights, d_slopes, rate, n);
    CHECK(hipGetLastError());

    CHECK(hipMemcpy(weights, d_weights, bytes, hipMemcpyDeviceToHost));
    CHECK(hipFree(d_weights));
    CHECK(hipFree(d_slopes));
}
