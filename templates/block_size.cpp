// Evaluates 3x^2 - 2x + 1 at n points, with blocks of any size.
#include <hip/hip_runtime.h>

// TODO 1: give BLOCK_SIZE a default of 256 that -DBLOCK_SIZE=... can override.

__global__ void evaluate(const float *x, float *y, int n) {
    // TODO 2: make the index right for blocks of any size.
    int i = blockIdx.x * 256 + threadIdx.x;
    if (i < n)
        y[i] = (3 * x[i] - 2) * x[i] + 1;
}

void polynomial(const float *x, float *y, int n) {
    size_t bytes = n * sizeof(float);
    float *d_x, *d_y;
    hipMalloc(&d_x, bytes);
    hipMalloc(&d_y, bytes);
    hipMemcpy(d_x, x, bytes, hipMemcpyHostToDevice);

    // TODO 3: launch blocks of BLOCK_SIZE threads, and enough of them.
    int blocks = (n + 255) / 256;
    evaluate<<<blocks, 256>>>(d_x, d_y, n);

    hipMemcpy(y, d_y, bytes, hipMemcpyDeviceToHost);
    hipFree(d_x);
    hipFree(d_y);
}

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <cmath>
#include <cstdio>
#include <vector>

int main() {
    const int n = 10007;
    std::vector<float> x(n), y(n);
    for (int i = 0; i < n; i++)
        x[i] = std::sin(i);
    polynomial(x.data(), y.data(), n);
    int wrong = 0;
    for (int i = 0; i < n; i++)
        wrong += !(std::fabs(y[i] - (3 * x[i] * x[i] - 2 * x[i] + 1)) < 1e-4);
    printf("%s\n", wrong ? "FAILED" : "PASSED");
    return wrong ? 1 : 0;
}
