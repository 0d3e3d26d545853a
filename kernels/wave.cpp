// Follows a sound wave through a closed room, on a staggered grid.
#include <hip/hip_runtime.h>

__global__ void push(const double *p, double *vx, double *vy, int rows, int cols, double k) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= rows || col >= cols)
        return;
    int i = row * cols + col, f = row * (cols + 1) + col;
    if (col > 0)
        vx[f] -= k * (p[i] - p[i - 1]);
    if (row > 0)
        vy[i] -= k * (p[i] - p[i - cols]);
}

__global__ void press(double *p, const double *vx, const double *vy, int rows, int cols, double k) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= rows || col >= cols)
        return;
    int i = row * cols + col, f = row * (cols + 1) + col;
    p[i] -= k * (vx[f + 1] - vx[f] + vy[i + cols] - vy[i]);
}

void wave(double *p, int rows, int cols, double k, int steps) {
    size_t p_bytes = sizeof(double) * rows * cols;
    size_t vx_bytes = sizeof(double) * rows * (cols + 1);
    size_t vy_bytes = sizeof(double) * (rows + 1) * cols;
    double *d_p, *d_vx, *d_vy;
    hipMalloc(&d_p, p_bytes);
    hipMalloc(&d_vx, vx_bytes);
    hipMalloc(&d_vy, vy_bytes);
    hipMemcpy(d_p, p, p_bytes, hipMemcpyHostToDevice);
    hipMemset(d_vx, 0, vx_bytes);
    hipMemset(d_vy, 0, vy_bytes);

    dim3 block(32, 8), grid((cols + 31) / 32, (rows + 7) / 8);
    for (int s = 0; s < steps; s++) {
        push<<<grid, block>>>(d_p, d_vx, d_vy, rows, cols, k);
        press<<<grid, block>>>(d_p, d_vx, d_vy, rows, cols, k);
    }

    hipMemcpy(p, d_p, p_bytes, hipMemcpyDeviceToHost);
    hipFree(d_p);
    hipFree(d_vx);
    hipFree(d_vy);
}
