// Computes y = a * x + y.
#include <hip/hip_runtime.h>

#include <cstdio>

__global__ void scale_and_add(int n, float a, const float *x, float *y) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] += a * x[i];
}

void saxpy(int n, float a, const float *x, float *y) {
    size_t bytes = n * sizeof(float);
    float *d_x, *d_y;
    hipMalloc(&d_x, bytes);
    hipMalloc(&d_y, bytes);
    hipMemcpy(d_x, x, bytes, hipMemcpyHostToDevice);
    hipMemcpy(d_y, y, bytes, hipMemcpyHostToDevice);

    hipDeviceProp_t device;
    hipGetDeviceProperties(&device, 0);
    int threads = 4 * device.warpSize;
    scale_and_add<<<(n + threads - 1) / threads, threads>>>(n, a, d_x, d_y);
    hipError_t status = hipGetLastError();
    if (status != hipSuccess)
        fprintf(stderr, "The launch failed: %s\n", hipGetErrorString(status));

    hipMemcpy(y, d_y, bytes, hipMemcpyDeviceToHost);
    hipFree(d_x);
    hipFree(d_y);
}
