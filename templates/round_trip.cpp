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

    // TODO 1: allocate d_values on the device.

    // TODO 2: copy values into it.

    limit<<<(n + 255) / 256, 256>>>(d_values, low, high, n);

    // TODO 3: copy the result back into values.

    // TODO 4: free the device memory.
}

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <cmath>
#include <cstdio>
#include <vector>

int main() {
    const int n = 1000;
    std::vector<float> values(n);
    for (int i = 0; i < n; i++)
        values[i] = i;
    clamp_values(values.data(), 100, 900, n);
    int wrong = 0;
    for (int i = 0; i < n; i++)
        wrong += values[i] != (i < 100 ? 100 : i > 900 ? 900 : i);
    printf("%s\n", wrong ? "FAILED" : "PASSED");
    return wrong ? 1 : 0;
}
