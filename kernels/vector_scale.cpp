// Multiplies every element of a vector by a number, on the GPU.
#include <hip/hip_runtime.h>

#ifndef BLOCK_SIZE
#define BLOCK_SIZE 256
#endif

__global__ void scale(const double *input, double *result, double alpha, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        result[i] = alpha * input[i];
}

// input and result point to host memory.
void vector_scale(const double *input, double *result, double alpha, int n) {
    size_t bytes = n * sizeof(double);
    double *d_input, *d_result;
    hipMalloc(&d_input, bytes);
    hipMalloc(&d_result, bytes);

    hipMemcpy(d_input, input, bytes, hipMemcpyHostToDevice);

    int blocks = (n + BLOCK_SIZE - 1) / BLOCK_SIZE;
    scale<<<blocks, BLOCK_SIZE>>>(d_input, d_result, alpha, n);

    hipMemcpy(result, d_result, bytes, hipMemcpyDeviceToHost);

    hipFree(d_input);
    hipFree(d_result);
}
