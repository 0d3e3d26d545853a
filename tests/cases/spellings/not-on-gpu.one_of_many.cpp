// A full grid, in which only the first thread works.
#include <hip/hip_runtime.h>
#include <vector>
#include "buffers.h"

__global__ void first(const double *in, double *out, double alpha, int n) {
    if (blockIdx.x + threadIdx.x == 0)
        for (int i = 0; i < n; i++) out[i] = alpha * in[i];
}

void vector_scale(const double *input, double *result, double alpha, int n) {
    Buffers d(input, n);
    first<<<(n + 255) / 256, 256>>>(d.in, d.out, alpha, n);
    d.fetch(result);
}
