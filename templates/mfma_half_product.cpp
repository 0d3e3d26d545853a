// The matrix product c = a b, where a is rows x inner, and bt is b transposed: cols x inner.
// a and bt hold the bits of halves. inner is a multiple of 4.
#include <hip/hip_runtime.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>

// All three matrices are row-major, and in host memory.
void mfma_half_product(const uint16_t *a, const uint16_t *bt, float *c, int rows, int inner,
                       int cols) {
    // Your code goes here.
}
