// One allocation for all three arrays, and each row summed from its far end.
#include <hip/hip_runtime.h>

__global__ void multiply(const double *a, const double *x, double *y, size_t rows, size_t cols) {
    for (size_t row = blockIdx.x * blockDim.x + threadIdx.x; row < rows;
         row += gridDim.x * blockDim.x) {
        y[row] = 0;
        for (size_t col = cols; col-- > 0;)
            y[row] += x[col] * a[col + cols * row];
    }
}

void matvec(const double *a, const double *x, double *y, int rows, int cols) {
    size_t cells = (size_t)rows * cols;
    double *all;
    hipMalloc(&all, (cells + cols + rows) * sizeof *all);
    hipMemcpy(all, a, cells * sizeof *all, hipMemcpyHostToDevice);
    hipMemcpy(all + cells, x, cols * sizeof *all, hipMemcpyHostToDevice);
    multiply<<<16, 64>>>(all, all + cells, all + cells + cols, rows, cols);
    hipMemcpy(y, all + cells + cols, rows * sizeof *all, hipMemcpyDeviceToHost);
    hipFree(all);
}
