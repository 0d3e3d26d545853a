// Evaluates the normal distribution's density at many points, in single precision.
#include <cmath>
#include <hip/hip_runtime.h>

__device__ float density(float x, float mean, float sigma) {
    float z = (x - mean) / sigma;
    const float root_of_two_pi = 2.50662827f;
    return exp(-z * z / 2) / (root_of_two_pi * sigma);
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
    evaluate<<<(n + 255) / 256, 256>>>(d_x, d_y, n, mean, sigma);
    hipMemcpy(y, d_y, n * sizeof(float), hipMemcpyDeviceToHost);
    hipFree(d_x);
    hipFree(d_y);
}
