// Adds up a few peaks at many positions, with the peaks in constant memory.
#include <hip/hip_runtime.h>

const int MOST_PEAKS = 16;

__constant__ float c_centres[MOST_PEAKS];
__constant__ float c_heights[MOST_PEAKS];

__global__ void add_peaks(const float *x, float *y, int count, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float position = x[i], sum = 0;
    for (int k = 0; k < count; k++) {
        float d = position - c_centres[k];
        sum += c_heights[k] / (1 + d * d);
    }
    y[i] = sum;
}

void spectrum(const float *centres, const float *heights, int count, const float *x, float *y,
              int n) {
    size_t table_bytes = count * sizeof(float);
    hipMemcpyToSymbol(HIP_SYMBOL(c_centres), centres, table_bytes);
    hipMemcpyToSymbol(HIP_SYMBOL(c_heights), heights, table_bytes);

    size_t bytes = n * sizeof(float);
    float *d_x, *d_y;
    hipMalloc(&d_x, bytes);
    hipMalloc(&d_y, bytes);
    hipMemcpy(d_x, x, bytes, hipMemcpyHostToDevice);
    add_peaks<<<(n + 255) / 256, 256>>>(d_x, d_y, count, n);
    hipMemcpy(y, d_y, bytes, hipMemcpyDeviceToHost);
    hipFree(d_x);
    hipFree(d_y);
}
