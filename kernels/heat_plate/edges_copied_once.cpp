// Both buffers get the edges at the start, and a flat grid updates the inside only.
#include <hip/hip_runtime.h>

__global__ void step(const double *u, double *next, int rows, int cols, double r) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < cols || i >= (rows - 1) * cols || i % cols == 0 || i % cols == cols - 1)
        return;
    next[i] = (1 - 4 * r) * u[i] + r * (u[i - 1] + u[i + 1]) + r * (u[i - cols] + u[i + cols]);
}

void heat(double *u, int rows, int cols, double r, int steps) {
    size_t bytes = sizeof(double) * rows * cols;
    double *d_u[2];
    for (double *&buffer : d_u) {
        hipMalloc(&buffer, bytes);
        hipMemcpy(buffer, u, bytes, hipMemcpyHostToDevice);
    }
    for (int s = 0; s < steps; s++)
        step<<<rows * cols / 128 + 1, 128>>>(d_u[s % 2], d_u[1 - s % 2], rows, cols, r);
    hipMemcpy(u, d_u[steps % 2], bytes, hipMemcpyDeviceToHost);
    for (double *buffer : d_u)
        hipFree(buffer);
}
