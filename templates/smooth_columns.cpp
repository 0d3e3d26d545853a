// Smooths down the columns with the weights 1 4 6 4 1. `in` has rows + 4 rows, and `out` has rows.
#include <hip/hip_runtime.h>

#include <cstdio>
#include <cstdlib>

void smooth_columns(const float *in, float *out, int rows, int cols) {}
