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

    // TODO 1: create two events.

    // TODO 2: after this warm-up, launch it `repeats` more times between the events.
    mix<<<blocks, 256>>>(d_x, d_y, n);

    // TODO 3: wait, read the time into milliseconds, and destroy the events.

    hipMemcpy(y, d_y, n * sizeof(float), hipMemcpyDeviceToHost);
    hipFree(d_x);
    hipFree(d_y);
    return milliseconds;
}

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <cstdio>
#include <vector>

int main() {
    const int n = 100003, repeats = 10;
    std::vector<float> x(n, 2), y(n);
    float milliseconds = time_kernel(x.data(), y.data(), n, repeats);
    printf("%g ms for each launch\n", milliseconds / repeats);
    bool wrong = !(milliseconds > 0) || y != x;
    printf("%s\n", wrong ? "FAILED" : "PASSED");
    return wrong ? 1 : 0;
}
