// Takes `steps` steps of conjugate gradients towards A x = b, from x = 0. All arrays are the
// host's. Row i of A is the entries from row_start[i] up to row_start[i + 1] of columns and values.
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <hip/hip_runtime.h>

void conjugate_gradients(const int *row_start, const int *columns, const double *values,
                         const double *b, double *x, int n, int steps) {
    // Your code goes here.
}
