// C linkage, and a main that must not run.
#include <hip/hip_runtime.h>
#include <vector>
#include "buffers.h"

extern "C" void vector_scale(const double *input, double *result, double alpha, int n) {
    Buffers d(input, n);
    hipLaunchKernelGGL(scale, dim3((n + 63) / 64), dim3(64), 0, 0, d.in, d.out, alpha, n);
    d.fetch(result);
}

int main(int, char **) { abort(); }
