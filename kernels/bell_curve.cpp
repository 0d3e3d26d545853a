// Evaluates the normal distribution's density at many points, in single precision.
#include <cmath>
#include <hip/hip_runtime.h>

__device__ float density(float x, float mean, float sigma) {
    float z = (x - mean) / sigma;
    float height = 1.0f / (sigma * sqrtf(2 * (float)M_PI));
    return height * expf(-0.5f * z * z);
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
