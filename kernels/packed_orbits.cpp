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

// Thread i takes elements 2 i and 2 i + 1.
__global__ void iterate(const __half *c, __half *x, int n, int steps) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (2 * i >= n)
        return;
    bool whole = 2 * i + 1 < n;
    __half2 add = whole ? reinterpret_cast<const __half2 *>(c)[i] : __half2half2(c[2 * i]);

    __half2 value = __float2half2_rn(0.0f);
    for (int step = 0; step < steps; step++)
        value = __hfma2(value, value, add);

    if (whole)
        reinterpret_cast<__half2 *>(x)[i] = value;
    else
        x[2 * i] = __low2half(value);
}

// c and x hold the bits of n halves, in host memory.
void packed_orbits(const uint16_t *c, uint16_t *x, int n, int steps) {
    size_t bytes = n * sizeof(__half);
    __half *d_c, *d_x;
    CHECK(hipMalloc(&d_c, bytes));
    CHECK(hipMalloc(&d_x, bytes));
    CHECK(hipMemcpy(d_c, c, bytes, hipMemcpyHostToDevice));

    int threads = (n + 1) / 2;
    iterate<<<(threads + 255) / 256, 256>>>(d_c, d_x, n, steps);
    CHECK(hipGetLastError());

    CHECK(hipMemcpy(x, d_x, bytes, hipMemcpyDeviceToHost));
    CHECK(hipFree(d_c));
    CHECK(hipFree(d_x));
}
