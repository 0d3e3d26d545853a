// Follows a null pointer.
#include <hip/hip_runtime.h>
#include <vector>
#include "buffers.h"

void vector_scale(const double *input, double *result, double alpha, int n) {
    *(volatile int *)nullptr = n; // <-
}
