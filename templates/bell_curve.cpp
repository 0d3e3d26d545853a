// Evaluates the normal distribution's density at many points, in single precision.
#include <cmath>
#include <hip/hip_runtime.h>

__device__ float density(float x, float mean, float sigma) {
    float z = (x - mean) / sigma;
    float height = 1.0 / (sigma * sqrt(2 * M_PI));
    return height * exp(-0.5 * z * z);
}

__global__ void evaluate(const float *x, float *y, int n, float mean, float sigma) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] = density(x[i], mean, sigma);
}

void bell_curve(const float *x, float *y, int n, float mean, float sigma) {
    float *d_x;
    hipMalloc(&d_x, n * sizeof(float));
    hipMemcpy(d_x, x, n * sizeof(float), hipMemcpyHostToDevice);
    float *d_y;
    hipMalloc(&d_y, n * sizeof(float));
    evaluate<<<(n + 511) / 512, 512>>>(d_x, d_y, n, mean, sigma);
    hipMemcpy(y, d_y, n * sizeof(float), hipMemcpyDeviceToHost);
    hipFree(d_x);
    hipFree(d_y);
}

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <cmath>
#include <cstdio>
#include <vector>

int main() {
    const int n = 2001;
    std::vector<float> x(n), y(n);
    for (int i = 0; i < n; i++)
        x[i] = (i - 1000) * 0.01f;
    bell_curve(x.data(), y.data(), n, 1, 0.5f);
    double area = 0;
    for (float height : y)
        area += height * 0.01;
    bool wrong = !(std::fabs(area - 1) < 1e-4);
    printf("%s\n", wrong ? "FAILED" : "PASSED");
    return wrong ? 1 : 0;
}
