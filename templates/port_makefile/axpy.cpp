// The GPU's side of the program.
#include "axpy.h"

#include <hip/hip_runtime.h>

__global__ void axpy_kernel(int n, float a, const float *x, float *y) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] += a * x[i];
}

void axpy(int n, float a, const float *x, float *y) {
    size_t bytes = n * sizeof(float);
    float *d_x, *d_y;
    hipMalloc(&d_x, bytes);
    hipMalloc(&d_y, bytes);
    hipMemcpy(d_x, x, bytes, hipMemcpyHostToDevice);
    hipMemcpy(d_y, y, bytes, hipMemcpyHostToDevice);
    axpy_kernel<<<(n + 255) / 256, 256>>>(n, a, d_x, d_y);
    hipMemcpy(y, d_y, bytes, hipMemcpyDeviceToHost);
    hipFree(d_x);
    hipFree(d_y);
}
