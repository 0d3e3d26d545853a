// c[row][col] = a_scales[row] * w_scales[col] * (row `row` of a, dot row `col` of w).
//   a  [rows][inner]     inner is a multiple of 4
//   w  [cols][inner]
//   c  [rows][cols]
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <hip/hip_runtime.h>

void quantised_product(const int8_t *a, const int8_t *w, const float *a_scales,
                       const float *w_scales, float *c, int rows, int inner, int cols) {
    // TODO: all five arrays are on the host. Write the kernel, and all that it needs.
}
