// Fades one channel of a recording out and the other in.
#include <hip/hip_runtime.h>

__global__ void slide(float *samples, float from, float to, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        samples[i] *= from + (to - from) * i / n;
}

void fade(float *left, float *right, int n) {
    size_t bytes = n * sizeof(float);
    float *d_left, *d_right;
    hipMalloc(&d_left, bytes);
    hipMalloc(&d_right, bytes);
    hipMemcpy(d_left, left, bytes, hipMemcpyHostToDevice);
    hipMemcpy(d_right, right, bytes, hipMemcpyHostToDevice);

    hipStream_t a, b;
    hipStreamCreate(&a);
    hipStreamCreate(&b);

    int blocks = (n + 255) / 256;
    slide<<<blocks, 256, 0, a>>>(d_left, 1, 0, n);
    slide<<<blocks, 256, 0, b>>>(d_right, 0, 1, n);

    hipMemcpy(left, d_left, bytes, hipMemcpyDeviceToHost);
    hipMemcpy(right, d_right, bytes, hipMemcpyDeviceToHost);
    hipStreamDestroy(a);
    hipStreamDestroy(b);
    hipFree(d_left);
    hipFree(d_right);
}
