// A grid-stride loop on a modest fixed grid.
#include <hip/hip_runtime.h>
#include <vector>
#include "buffers.h"

void vector_scale(const double *input, double *result, double alpha, int n) {
    Buffers d(input, n);
    scale<<<1, 64>>>(d.in, d.out, alpha, n);
    d.fetch(result);
}
