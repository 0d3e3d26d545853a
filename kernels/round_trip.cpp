// Takes an array to the GPU, limits its values there, and brings it back.
#include <hip/hip_runtime.h>

__global__ void limit(float *values, float low, float high, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        values[i] = fminf(fmaxf(values[i], low), high);
}

void clamp_values(float *values, float low, float high, int n) {
    size_t bytes = n * sizeof(float);
    float *d_values = nullptr;
    hipMalloc(&d_values, bytes);
    hipMemcpy(d_values, values, bytes, hipMemcpyHostToDevice);

    limit<<<(n + 255) / 256, 256>>>(d_values, low, high, n);

    hipMemcpy(values, d_values, bytes, hipMemcpyDeviceToHost);
    hipFree(d_values);
}
