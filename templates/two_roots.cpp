// Takes the square root of the even-numbered elements and the cube root of the odd ones.
#include <hip/hip_runtime.h>

__device__ float square_root(float a, int steps) {
    float v = a;
    for (int step = 0; step < steps; step++)
        v = (v + a / v) / 2;
    return v;
}

__device__ float cube_root(float a, int steps) {
    float v = a;
    for (int step = 0; step < steps; step++)
        v = (2 * v + a / (v * v)) / 3;
    return v;
}

__global__ void take_roots(float *x, int n, int steps) {
    // TODO: share out the elements so that the lanes of a wavefront take the same path.
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    if (i % 2 == 0)
        x[i] = square_root(x[i], steps);
    else
        x[i] = cube_root(x[i], steps);
}

void two_roots(float *x, int n, int steps) {
    float *d_x;
    hipMalloc(&d_x, n * sizeof(float));
    hipMemcpy(d_x, x, n * sizeof(float), hipMemcpyHostToDevice);
    take_roots<<<(n + 255) / 256, 256>>>(d_x, n, steps);
    hipMemcpy(x, d_x, n * sizeof(float), hipMemcpyDeviceToHost);
    hipFree(d_x);
}

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <cmath>
#include <cstdio>
#include <vector>

int main() {
    const int n = 1001;
    std::vector<float> x(n, 64);
    two_roots(x.data(), n, 20);
    int wrong = 0;
    for (int i = 0; i < n; i++)
        wrong += !(std::fabs(x[i] - (i % 2 ? 4 : 8)) < 1e-4);
    printf("%s\n", wrong ? "FAILED" : "PASSED");
    return wrong ? 1 : 0;
}
