// Moves each sensor's level a tenth of the way towards each of its readings in turn.
#include <hip/hip_runtime.h>

__global__ void smooth(const float *readings, float *level, int n, int steps) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float value = level[i];
    for (int step = 0; step < steps; step++)
        value = 0.9f * value + 0.1f * readings[step * n + i];
    level[i] = value;
}

// readings has a row of n values for each step.
void follow(const float *readings, float *level, int n, int steps) {
    size_t bytes = n * sizeof(float);
    float *d_readings, *d_level;
    hipMalloc(&d_readings, steps * bytes);
    hipMalloc(&d_level, bytes);
    hipMemcpy(d_readings, readings, steps * bytes, hipMemcpyHostToDevice);
    hipMemcpy(d_level, level, bytes, hipMemcpyHostToDevice);
    smooth<<<(n + 255) / 256, 256>>>(d_readings, d_level, n, steps);
    hipMemcpy(level, d_level, bytes, hipMemcpyDeviceToHost);
    hipFree(d_readings);
    hipFree(d_level);
}
