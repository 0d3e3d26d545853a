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
    const size_t cell = sizeof(double);
    double first, last, from_left = 0, from_right = 0;
    hipMemcpy(&first, d_u + 1, cell, hipMemcpyDeviceToHost);
    hipMemcpy(&last, d_u + count, cell, hipMemcpyDeviceToHost);

    MPI_Sendrecv(&first, 1, MPI_DOUBLE, left, 0, &from_right, 1, MPI_DOUBLE, right, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Sendrecv(&last, 1, MPI_DOUBLE, right, 0, &from_left, 1, MPI_DOUBLE, left, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);

    hipMemcpy(d_u, &from_left, cell, hipMemcpyHostToDevice);
    hipMemcpy(d_u + count + 1, &from_right, cell, hipMemcpyHostToDevice);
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
