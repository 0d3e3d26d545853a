// The host writes before the result.
#include <hip/hip_runtime.h>
#include <vector>
#include "buffers.h"

void vector_scale(const double *input, double *result, double alpha, int n) {
    Buffers d(input, n);
    scale<<<(n + 255) / 256, 256>>>(d.in, d.out, alpha, n);
    d.fetch(result);
    result[-1] = 0;
}
