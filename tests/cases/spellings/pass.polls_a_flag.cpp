// The host repeats its launch until a kernel says that it has run.
#include <hip/hip_runtime.h>
#include <vector>
#include "buffers.h"

__global__ void finish(int *done) { *done = 1; }

void vector_scale(const double *input, double *result, double alpha, int n) {
    Buffers d(input, n);
    int *done;
    hipMallocManaged(&done, sizeof *done);
    for (*done = 0; !*done; hipDeviceSynchronize()) {
        scale<<<(n + 255) / 256, 256>>>(d.in, d.out, alpha, n);
        finish<<<1, 1>>>(done);
    }
    d.fetch(result);
    hipFree(done);
}
