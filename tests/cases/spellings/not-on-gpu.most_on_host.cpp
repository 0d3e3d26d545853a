// The GPU does one block's worth, and the host the rest.
#include <hip/hip_runtime.h>
#include <vector>
#include "buffers.h"

void vector_scale(const double *input, double *result, double alpha, int n) {
    int part = std::min(n, 1024);
    Buffers d(input, part);
    scale<<<4, 256>>>(d.in, d.out, alpha, part);
    d.fetch(result);
    for (int i = part; i < n; i++) result[i] = alpha * input[i];
}
