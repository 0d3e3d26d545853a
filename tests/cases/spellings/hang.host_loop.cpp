// The host never ends.
#include <hip/hip_runtime.h>
#include <vector>
#include "buffers.h"

void vector_scale(const double *input, double *result, double alpha, int n) {
    for (volatile int i = 0; i < n;) {} // <-
}
