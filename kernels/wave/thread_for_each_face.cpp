// Flat grids, one kernel for both directions of flow, and no storage for the left and top walls.
#include <hip/hip_runtime.h>

// flow[i] is the face between cell i and the cell that is `apart` further on.
__global__ void push(const double *p, double *flow, int apart, int period, int n, double k) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && i % period + apart < period)
        flow[i] += k * (p[i] - p[i + apart]);
}

__global__ void press(double *p, const double *vx, const double *vy, int cols, int n, double k) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        p[i] += k * ((i % cols ? vx[i - 1] : 0) + (i >= cols ? vy[i - cols] : 0) - vx[i] - vy[i]);
}

void wave(double *p, int rows, int cols, double k, int steps) {
    int n = rows * cols, blocks = (n + 255) / 256;
    double *fields;
    hipMalloc(&fields, 3 * n * sizeof(double));
    hipMemset(fields, 0, 3 * n * sizeof(double));
    hipMemcpy(fields, p, n * sizeof(double), hipMemcpyHostToDevice);
    while (steps-- > 0) {
        push<<<blocks, 256>>>(fields, fields + n, 1, cols, n, k);
        push<<<blocks, 256>>>(fields, fields + 2 * n, cols, n, n, k);
        press<<<blocks, 256>>>(fields, fields + n, fields + 2 * n, cols, n, k);
    }
    hipMemcpy(p, fields, n * sizeof(double), hipMemcpyDeviceToHost);
    hipFree(fields);
}
