// The kernel copies, and the host scales afterwards.
#include <hip/hip_runtime.h>
#include <vector>
#include "buffers.h"

void vector_scale(const double *input, double *result, double alpha, int n) {
    Buffers d(input, n);
    copy<<<(n + 255) / 256, 256>>>(d.in, d.out, n);
    d.fetch(result);
    for (int i = 0; i < n; i++) result[i] *= alpha;
}
