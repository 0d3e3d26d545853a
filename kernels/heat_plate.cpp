// Lets heat spread through a plate whose edges keep their temperature.
#include <hip/hip_runtime.h>

#include <utility>

__global__ void step(const double *u, double *next, int rows, int cols, double r) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= rows || col >= cols)
        return;
    int i = row * cols + col;
    if (row == 0 || row == rows - 1 || col == 0 || col == cols - 1)
        next[i] = u[i];
    else
        next[i] = u[i] + r * (u[i - cols] + u[i + cols] + u[i - 1] + u[i + 1] - 4 * u[i]);
}

void heat(double *u, int rows, int cols, double r, int steps) {
    size_t bytes = sizeof(double) * rows * cols;
    double *d_now, *d_next;
    hipMalloc(&d_now, bytes);
    hipMalloc(&d_next, bytes);
    hipMemcpy(d_now, u, bytes, hipMemcpyHostToDevice);

    dim3 block(32, 8), grid((cols + 31) / 32, (rows + 7) / 8);
    for (int s = 0; s < steps; s++) {
        step<<<grid, block>>>(d_now, d_next, rows, cols, r);
        std::swap(d_now, d_next);
    }

    hipMemcpy(u, d_now, bytes, hipMemcpyDeviceToHost);
    hipFree(d_now);
    hipFree(d_next);
}
