// Finds the voltage between fixed electrodes, by Jacobi's method. The edges are always fixed.
#include <hip/hip_runtime.h>

#include <utility>

__global__ void sweep(const double *v, double *next, const int *fixed, int n, int cols,
                      double tolerance, int *moved) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    double value = fixed[i] ? v[i] : (v[i - 1] + v[i + 1] + v[i - cols] + v[i + cols]) / 4;
    next[i] = value;
    if (fabs(value - v[i]) > tolerance)
        *moved = 1;
}

int settle(double *v, const int *fixed, int rows, int cols, double tolerance) {
    int n = rows * cols, sweeps = 0;
    double *d_now, *d_next;
    int *d_fixed, *d_moved;
    hipMalloc(&d_now, n * sizeof(double));
    hipMalloc(&d_next, n * sizeof(double));
    hipMalloc(&d_fixed, n * sizeof(int));
    hipMalloc(&d_moved, sizeof(int));
    hipMemcpy(d_now, v, n * sizeof(double), hipMemcpyHostToDevice);
    hipMemcpy(d_fixed, fixed, n * sizeof(int), hipMemcpyHostToDevice);

    while (sweeps < 1000) {
        hipMemset(d_moved, 0, sizeof(int));
        sweep<<<(n + 255) / 256, 256>>>(d_now, d_next, d_fixed, n, cols, tolerance, d_moved);
        sweeps++;
        int moved;
        hipMemcpy(&moved, d_moved, sizeof(int), hipMemcpyDeviceToHost);
        std::swap(d_now, d_next);
        if (!moved)
            break;
    }

    hipMemcpy(v, d_now, n * sizeof(double), hipMemcpyDeviceToHost);
    hipFree(d_now);
    hipFree(d_next);
    hipFree(d_fixed);
    hipFree(d_moved);
    return sweeps;
}
