// One rank's part of the heat equation on a rod.
#include <hip/hip_runtime.h>
#include <mpi.h>
#include <utility>

#include "heat.h"

// u[1] to u[count] are this rank's cells. u[0] and u[count + 1] are its halo.
__global__ void step(const double *u, double *next, int count, double r) {
    int i = 1 + blockIdx.x * blockDim.x + threadIdx.x;
    if (i <= count)
        next[i] = u[i] + r * (u[i - 1] - 2 * u[i] + u[i + 1]);
}

// Fills the halo of d_u, which is in device memory, with the neighbours' edge cells.
static void exchange_halos(double *d_u, int count, int left, int right) {
    // TODO 1: fetch this rank's first and last cells from the device.

    // TODO 2: swap them with the ranks `left` and `right`. Beyond the rod's ends it is 0.

    // TODO 3: put the two values that arrived into the halo.
}

void diffuse(double *cells, int count, int steps, double r, int left, int right) {
    double *d_u, *d_next;
    hipMalloc(&d_u, (count + 2) * sizeof(double));
    hipMalloc(&d_next, (count + 2) * sizeof(double));
    hipMemcpy(d_u + 1, cells, count * sizeof(double), hipMemcpyHostToDevice);
    for (int done = 0; done < steps; done++) {
        exchange_halos(d_u, count, left, right);
        step<<<(count + 255) / 256, 256>>>(d_u, d_next, count, r);
        std::swap(d_u, d_next);
    }
    hipMemcpy(cells, d_u + 1, count * sizeof(double), hipMemcpyDeviceToHost);
    hipFree(d_u);
    hipFree(d_next);
}
