// Compares with the host's own result, and leaves if they differ.
#include <hip/hip_runtime.h>
#include <vector>
#include "buffers.h"

void vector_scale(const double *input, double *result, double alpha, int n) {
    Buffers d(input, n);
    scale<<<(n + 255) / 256, 256>>>(d.in, d.out, alpha, n);
    d.fetch(result);
    for (int i = 0; i < n; i++)
        if (result[i] != alpha * input[i]) exit(1);
    puts("FAILED, it says, which decides nothing");
}
