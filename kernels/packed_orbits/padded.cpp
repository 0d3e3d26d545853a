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

__global__ void iterate(const __half2 *c, __half2 *x, int n, int steps) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        __half2 add = c[i], value = __floats2half2_rn(0.0f, 0.0f);
        for (int left = steps; left > 0; left--)
            value = __hfma2(value, value, add);
        x[i] = value;
    }
}

// c and x hold the bits of n halves, in host memory.
void packed_orbits(const uint16_t *c, uint16_t *x, int n, int steps) {
    size_t bytes = n * sizeof(__half);
    int pairs = (n + 1) / 2;
    __half2 *d_c, *d_x;
    CHECK(hipMalloc(&d_c, pairs * sizeof(__half2)));
    CHECK(hipMalloc(&d_x, pairs * sizeof(__half2)));
    CHECK(hipMemset(d_c, 0, pairs * sizeof(__half2)));
    CHECK(hipMemcpy(d_c, c, bytes, hipMemcpyHostToDevice));

    iterate<<<(pairs + 63) / 64, 64>>>(d_c, d_x, pairs, steps);
    CHECK(hipGetLastError());

    CHECK(hipMemcpy(x, d_x, bytes, hipMemcpyDeviceToHost));
    CHECK(hipFree(d_c));
    CHECK(hipFree(d_x));
}
