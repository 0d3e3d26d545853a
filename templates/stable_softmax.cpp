// Each row of y is the softmax of that row of x. Both are rows x cols, row-major.
#include <cfloat>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <hip/hip_runtime.h>

void stable_softmax(const float *x, float *y, int rows, int cols) {
    // TODO: x and y are on the host. Write the kernel, and all that it needs.
}
