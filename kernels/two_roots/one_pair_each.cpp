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
    int i = 2 * (blockIdx.x * blockDim.x + threadIdx.x);
    if (i < n)
        x[i] = square_root(x[i], steps);
    if (i + 1 < n)
        x[i + 1] = cube_root(x[i + 1], steps);
}

void two_roots(float *x, int n, int steps) {
    float *d_x;
    hipMalloc(&d_x, n * sizeof(float));
    hipMemcpy(d_x, x, n * sizeof(float), hipMemcpyHostToDevice);
    take_roots<<<(n + 255) / 256, 256>>>(d_x, n, steps);
    hipMemcpy(x, d_x, n * sizeof(float), hipMemcpyDeviceToHost);
    hipFree(d_x);
}
