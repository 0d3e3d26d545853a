// No kernel at all.
#include <hip/hip_runtime.h>
#include <vector>
#include "buffers.h"

void vector_scale(const double *input, double *result, double alpha, int n) {
    for (int i = 0; i < n; i++) result[i] = alpha * input[i];
}
