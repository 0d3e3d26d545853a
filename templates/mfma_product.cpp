// The matrix product c = a b, where a is rows x inner and b is inner x cols.
#include <hip/hip_runtime.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>

// All three matrices are row-major, and in host memory.
void mfma_product(const float *a, const float *b, float *c, int rows, int inner, int cols) {
    // Your code goes here.
}
