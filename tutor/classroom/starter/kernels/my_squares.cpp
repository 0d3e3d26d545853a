// Squares every element of a vector, on the GPU.
#include <hip/hip_runtime.h>

__global__ void square(const float *values, float *squares, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        squares[i] = values[i] * values[i];
}

// values and squares point to host memory.
void my_squares(const float *values, float *squares, int n) {
    size_t bytes = n * sizeof(float);
    float *d_values, *d_squares;
    hipMalloc(&d_values, bytes);
    hipMalloc(&d_squares, bytes);
    hipMemcpy(d_values, values, bytes, hipMemcpyHostToDevice);
    square<<<(n + 127) / 128, 128>>>(d_values, d_squares, n);
    hipMemcpy(squares, d_squares, bytes, hipMemcpyDeviceToHost);
    hipFree(d_values);
    hipFree(d_squares);
}
