// Multiplies each row of a Fortran matrix by its weight.
#include <hip/hip_runtime.h>

__global__ void weigh_element(double *a, const double *weight, int rows, int cols) {
    int k = blockIdx.x * blockDim.x + threadIdx.x;
    if (k < rows * cols)
        a[k] *= weight[k % rows];
}

extern "C" void scale_rows(double *a, const double *weight, int rows, int cols) {
    size_t a_bytes = sizeof(double) * rows * cols, weight_bytes = sizeof(double) * rows;
    double *d_a, *d_weight;
    hipMalloc(&d_a, a_bytes);
    hipMalloc(&d_weight, weight_bytes);
    hipMemcpy(d_a, a, a_bytes, hipMemcpyHostToDevice);
    hipMemcpy(d_weight, weight, weight_bytes, hipMemcpyHostToDevice);
    weigh_element<<<(rows * cols + 255) / 256, 256>>>(d_a, d_weight, rows, cols);
    hipMemcpy(a, d_a, a_bytes, hipMemcpyDeviceToHost);
    hipFree(d_a);
    hipFree(d_weight);
}
