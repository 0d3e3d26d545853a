// Evaluates 3x^2 - 2x + 1 at n points, with blocks of any size.
#include <hip/hip_runtime.h>

#ifndef BLOCK_SIZE
#define BLOCK_SIZE 256
#endif

__global__ void evaluate(const float *x, float *y, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] = (3 * x[i] - 2) * x[i] + 1;
}

void polynomial(const float *x, float *y, int n) {
    size_t bytes = n * sizeof(float);
    float *d_x, *d_y;
    hipMalloc(&d_x, bytes);
    hipMalloc(&d_y, bytes);
    hipMemcpy(d_x, x, bytes, hipMemcpyHostToDevice);

    int blocks = (n + BLOCK_SIZE - 1) / BLOCK_SIZE;
    evaluate<<<blocks, BLOCK_SIZE>>>(d_x, d_y, n);

    hipMemcpy(y, d_y, bytes, hipMemcpyDeviceToHost);
    hipFree(d_x);
    hipFree(d_y);
}
