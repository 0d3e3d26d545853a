// Multiplies a row-major matrix by a vector, on the GPU.
#include <hip/hip_runtime.h>

__global__ void multiply(const double *a, const double *x, double *y, int rows, int cols) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= rows)
        return;
    double sum = 0;
    for (int col = 0; col < cols; col++)
        sum += a[row * cols + col] * x[col];
    y[row] = sum;
}

// a, x and y point to host memory.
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

    int threads = 256;
    int blocks = (rows + threads - 1) / threads;
    multiply<<<blocks, threads>>>(d_a, d_x, d_y, rows, cols);

    hipMemcpy(y, d_y, y_bytes, hipMemcpyDeviceToHost);
    hipFree(d_a);
    hipFree(d_x);
    hipFree(d_y);
}
