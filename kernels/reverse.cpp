// Reverses an array.
#include <hip/hip_runtime.h>

__global__ void mirror(const int *input, int *output, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        output[i] = input[n - 1 - i];
}

void reverse(const int *input, int *output, int n) {
    size_t bytes = n * sizeof(int);
    int *d_input, *d_output;
    hipMalloc(&d_input, bytes);
    hipMalloc(&d_output, bytes);
    hipMemcpy(d_input, input, bytes, hipMemcpyHostToDevice);
    mirror<<<(n + 255) / 256, 256>>>(d_input, d_output, n);
    hipMemcpy(output, d_output, bytes, hipMemcpyDeviceToHost);
    hipFree(d_input);
    hipFree(d_output);
}
