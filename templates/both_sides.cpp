// Turns powers into levels in decibels, with one function for the host and the device.
#include <cmath>
#include <hip/hip_runtime.h>

// TODO 2: make this callable from the kernel as well as from the host.
float decibels(float power) {
    return 10 * log10f(power);
}

__global__ void measure(const float *power, float *level, float zero, int n) {
    // TODO 1: store this thread's power in decibels, less zero.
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

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <cstdio>
#include <vector>

int main() {
    std::vector<float> power = {2, 20, 200}, level(3);
    levels(power.data(), level.data(), 2, 3);
    int wrong = 0;
    for (int i = 0; i < 3; i++)
        wrong += !(std::fabs(level[i] - 10 * i) < 1e-3);
    printf("%s\n", wrong ? "FAILED" : "PASSED");
    return wrong ? 1 : 0;
}
