// The gradient of an embedding: row r of sums is the sum of the rows i of dy with ids[i] == r.
//   ids   [n], each from 0 to rows - 1
//   dy    [n][width]
//   sums  [rows][width]
#include <cstdio>
#include <cstdlib>
#include <hip/hip_runtime.h>

void embedding_gradient(const int *ids, const float *dy, float *sums, int n, int rows, int width) {
    // TODO: all three arrays are on the host. Write the kernel, and all that it needs.
}
