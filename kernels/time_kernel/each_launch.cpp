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

    hipEvent_t marks[2];
    for (hipEvent_t &mark : marks)
        hipEventCreate(&mark);
    for (int run = -2; run < repeats; run++) {
        float one;
        hipEventRecord(marks[0], 0);
        mix<<<blocks, 256>>>(d_x, d_y, n);
        hipEventRecord(marks[1], 0);
        hipDeviceSynchronize();
        if (run >= 0 && hipEventElapsedTime(&one, marks[0], marks[1]) == hipSuccess)
            milliseconds += one;
    }
    for (hipEvent_t mark : marks)
        hipEventDestroy(mark);

    hipMemcpy(y, d_y, n * sizeof(float), hipMemcpyDeviceToHost);
    hipFree(d_x);
    hipFree(d_y);
    return milliseconds;
}
