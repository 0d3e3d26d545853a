// Right numbers, but a pointer to const is still global memory.
#include <hip/hip_runtime.h>

__global__ void add_peaks(const float *centres, const float *heights, float *values, int count,
                          int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float position = values[i], sum = 0;
    for (int k = 0; k < count; k++)
        sum += heights[k] / (1 + (position - centres[k]) * (position - centres[k]));
    values[i] = sum;
}

float *upload(const float *from, int n) {
    float *to;
    hipMalloc(&to, n * sizeof(float));
    hipMemcpy(to, from, n * sizeof(float), hipMemcpyHostToDevice);
    return to;
}

void spectrum(const float *centres, const float *heights, int count, const float *x, float *y,
              int n) {
    float *d_centres = upload(centres, count), *d_heights = upload(heights, count),
          *d_x = upload(x, n);
    add_peaks<<<(n + 255) / 256, 256>>>(d_centres, d_heights, d_x, count, n);
    hipMemcpy(y, d_x, n * sizeof(float), hipMemcpyDeviceToHost);
    hipFree(d_centres);
    hipFree(d_heights);
    hipFree(d_x);
}
