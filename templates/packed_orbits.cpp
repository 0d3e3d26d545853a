// Iterates x = x * x + c in half precision, from x = 0, for each of n values of c.
#include <hip/hip_fp16.h>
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

__global__ void iterate(const __half *c, __half *x, int n, int steps) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    __half add = c[i], value = __float2half(0.0f);
    for (int step = 0; step < steps; step++)
        value = __hfma(value, value, add);
    x[i] = value;
}

// c and x hold the bits of n halves, in host memory.
void packed_orbits(const uint16_t *c, uint16_t *x, int n, int steps) {
    size_t bytes = n * sizeof(__half);
    __half *d_c, *d_x;
    CHECK(hipMalloc(&d_c, bytes));
    CHECK(hipMalloc(&d_x, bytes));
    CHECK(hipMemcpy(d_c, c, bytes, hipMemcpyHostToDevice));

    int threads = n;
    iterate<<<(threads + 255) / 256, 256>>>(d_c, d_x, n, steps);
    CHECK(hipGetLastError());

    CHECK(hipMemcpy(x, d_x, bytes, hipMemcpyDeviceToHost));
    CHECK(hipFree(d_c));
    CHECK(hipFree(d_x));
}
