// Fills an array of any length with evenly spaced values.
#include <hip/hip_runtime.h>

__global__ void fill(double *out, double start, double step, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = start + i * step;
}

void ramp(double *out, double start, double step, int n) {
    int threads = 256;
    int blocks = (n + threads - 1) / threads;

    size_t bytes = n * sizeof(double);
    double *d_out;
    hipMalloc(&d_out, bytes);
    fill<<<blocks, threads>>>(d_out, start, step, n);
    hipMemcpy(out, d_out, bytes, hipMemcpyDeviceToHost);
    hipFree(d_out);
}
