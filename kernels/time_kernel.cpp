// Times a kernel with events.
#include <hip/hip_runtime.h>

__global__ void mix(const float *x, float *y, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] = 0.75f * x[i] + 0.25f * x[n - 1 - i];
}

// Fills y, and returns the milliseconds that `repeats` launches of mix took together.
float time_kernel(const float *x, float *y, int n, int repeats) {
    float *d_x;
    hipMalloc(&d_x, n * sizeof(float));
    hipMemcpy(d_x, x, n * sizeof(float), hipMemcpyHostToDevice);
    float *d_y;
    hipMalloc(&d_y, n * sizeof(float));
    int blocks = (n + 255) / 256;
    float milliseconds = 0;

    hipEvent_t start, stop;
    hipEventCreate(&start);
    hipEventCreate(&stop);

    mix<<<blocks, 256>>>(d_x, d_y, n); // warm-up
    hipEventRecord(start);
    for (int run = 0; run < repeats; run++)
        mix<<<blocks, 256>>>(d_x, d_y, n);
    hipEventRecord(stop);

    hipEventSynchronize(stop);
    hipEventElapsedTime(&milliseconds, start, stop);
    hipEventDestroy(start);
    hipEventDestroy(stop);

    hipMemcpy(y, d_y, n * sizeof(float), hipMemcpyDeviceToHost);
    hipFree(d_x);
    hipFree(d_y);
    return milliseconds;
}
