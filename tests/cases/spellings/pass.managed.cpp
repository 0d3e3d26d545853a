// Managed memory, scaled in place, beside a reference that the host computes.
#include <hip/hip_runtime.h>
#include <vector>
#include "buffers.h"

void vector_scale(const double *input, double *result, double alpha, int n) {
    double *values, *reference;
    hipMallocManaged(&values, n * sizeof(double));
    hipMallocManaged(&reference, n * sizeof(double));
    for (int i = 0; i < n; i++) values[i] = input[i], reference[i] = alpha * input[i];
    scale<<<(n + 255) / 256, 256>>>(values, values, alpha, n);
    hipDeviceSynchronize();
    for (int i = 0; i < n; i++) {
        if (values[i] != reference[i]) fprintf(stderr, i ? "" : "differs\n");
        result[i] = values[i];
    }
    hipFree(values);
    hipFree(reference);
}
