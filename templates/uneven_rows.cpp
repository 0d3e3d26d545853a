// Multiplies a sparse matrix, whose rows differ greatly in length, by a vector.
#include <hip/hip_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

// All arrays are on the host. Row r has the entries from start[r] to start[r + 1] - 1, so column
// and value have start[rows] elements. x has cols elements, and y has rows.
void uneven_rows(const int *start, const int *column, const float *value, int rows, int cols,
                 const float *x, float *y) {}
