// Moves each sensor's level a tenth of the way towards each of its readings in turn.
#include <hip/hip_runtime.h>

__global__ void smooth(const float *readings, float *level, int n, int steps) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    // TODO: get the same result without writing to global memory on every step.
    for (int step = 0; step < steps; step++)
        level[i] = 0.9f * level[i] + 0.1f * readings[step * n + i];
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

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <cmath>
#include <cstdio>
#include <vector>

int main() {
    const int n = 300, steps = 10;
    std::vector<float> readings(n * steps, 1), level(n, 2);
    follow(readings.data(), level.data(), n, steps);
    int wrong = 0;
    for (float value : level)
        wrong += !(std::fabs(value - 1 - std::pow(0.9, steps)) < 1e-4);
    printf("%s\n", wrong ? "FAILED" : "PASSED");
    return wrong ? 1 : 0;
}
