// Calls a function that exists nowhere, from code that only the optimiser removes.
#include <hip/hip_runtime.h>
#include <vector>
#include "buffers.h"

void nowhere();

void vector_scale(const double *input, double *result, double alpha, int n) {
    Buffers d(input, n);
    for (int i = 1; i < 1; i++) nowhere();
    scale<<<(n + 255) / 256, 256>>>(d.in, d.out, alpha, n);
    d.fetch(result);
}
