// Posts all four messages at once, and hands the halo to the kernel as two arguments.
#include <hip/hip_runtime.h>
#include <mpi.h>

#include "heat.h"

__global__ void step(const double *u, double *next, int count, double r, double before,
                     double after) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        next[i] =
            (1 - 2 * r) * u[i] + r * ((i ? u[i - 1] : before) + (i + 1 < count ? u[i + 1] : after));
}

void diffuse(double *cells, int count, int steps, double r, int left, int right) {
    double *both;
    hipMalloc(&both, 2 * count * sizeof *both);
    hipMemcpy(both, cells, count * sizeof *both, hipMemcpyHostToDevice);
    for (int t = 0; t < steps; t++) {
        double *u = both + t % 2 * count, edge[2], halo[2] = {0, 0};
        MPI_Request requests[4];
        for (int side = 0; side < 2; side++) {
            int other = side ? right : left;
            hipMemcpy(&edge[side], u + side * (count - 1), sizeof *u, hipMemcpyDeviceToHost);
            MPI_Irecv(&halo[side], 1, MPI_DOUBLE, other, 0, MPI_COMM_WORLD, &requests[side]);
            MPI_Isend(&edge[side], 1, MPI_DOUBLE, other, 0, MPI_COMM_WORLD, &requests[2 + side]);
        }
        MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
        step<<<count / 64 + 1, 64>>>(u, both + (t + 1) % 2 * count, count, r, halo[0], halo[1]);
    }
    hipMemcpy(cells, both + steps % 2 * count, count * sizeof *both, hipMemcpyDeviceToHost);
    hipFree(both);
}
