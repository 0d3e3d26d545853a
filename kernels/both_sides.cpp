// Turns powers into levels in decibels, with one function for the host and the device.
#include <cmath>
#include <hip/hip_runtime.h>

__host__ __device__ float decibels(float power) {
    return 10 * log10f(power);
}

__global__ void measure(const float *power, float *level, float zero, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        level[i] = decibels(power[i]) - zero;
}

void levels(const float *power, float *level, float reference, int n) {
    size_t bytes = n * sizeof(float);
    float *d_power, *d_level;
    hipMalloc(&d_power, bytes);
    hipMalloc(&d_level, bytes);
    hipMemcpy(d_power, power, bytes, hipMemcpyHostToDevice);
    measure<<<(n + 255) / 256, 256>>>(d_power, d_level, decibels(reference), n);
    hipMemcpy(level, d_level, bytes, hipMemcpyDeviceToHost);
    hipFree(d_power);
    hipFree(d_level);
}
