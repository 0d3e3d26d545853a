// Keeps a thread for each element, with y cleared first and each addition made indivisible.
#include <hip/hip_runtime.h>

__global__ void matvec_kernel(const double *a, const double *x, double *y, int rows, int cols) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < rows * cols)
        atomicAdd(&y[i % rows], a[i % rows * cols + i / rows] * x[i / rows]);
}

void matvec(const double *a, const double *x, double *y, int rows, int cols) {
    size_t a_bytes = sizeof(double) * rows * cols;
    size_t x_bytes = sizeof(double) * cols;
    size_t y_bytes = sizeof(double) * rows;
    double *d_a, *d_x, *d_y;
    hipMalloc(&d_a, a_bytes);
    hipMalloc(&d_x, x_bytes);
    hipMalloc(&d_y, y_bytes);
    hipMemcpy(d_a, a, a_bytes, hipMemcpyHostToDevice);
    hipMemcpy(d_x, x, x_bytes, hipMemcpyHostToDevice);
    hipMemset(d_y, 0, y_bytes);
    matvec_kernel<<<(rows * cols + 63) / 64, 64>>>(d_a, d_x, d_y, rows, cols);
    hipMemcpy(y, d_y, y_bytes, hipMemcpyDeviceToHost);
    hipFree(d_a);
    hipFree(d_x);
    hipFree(d_y);
}
