// Computes y = a * x + y. TODO: this is working CUDA. Port it to HIP by hand.
#include <cuda_runtime.h>

#include <cstdio>

__global__ void scale_and_add(int n, float a, const float *x, float *y) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] += a * x[i];
}

void saxpy(int n, float a, const float *x, float *y) {
    size_t bytes = n * sizeof(float);
    float *d_x, *d_y;
    cudaMalloc(&d_x, bytes);
    cudaMalloc(&d_y, bytes);
    cudaMemcpy(d_x, x, bytes, cudaMemcpyHostToDevice);
    cudaMemcpy(d_y, y, bytes, cudaMemcpyHostToDevice);

    cudaDeviceProp device;
    cudaGetDeviceProperties(&device, 0);
    int threads = 4 * device.warpSize;
    scale_and_add<<<(n + threads - 1) / threads, threads>>>(n, a, d_x, d_y);
    cudaError_t status = cudaGetLastError();
    if (status != cudaSuccess)
        fprintf(stderr, "The launch failed: %s\n", cudaGetErrorString(status));

    cudaMemcpy(y, d_y, bytes, cudaMemcpyDeviceToHost);
    cudaFree(d_x);
    cudaFree(d_y);
}

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <vector>

int main() {
    const int n = 10007;
    std::vector<float> x(n), y(n);
    for (int i = 0; i < n; i++) {
        x[i] = i;
        y[i] = i % 5;
    }
    saxpy(n, 2, x.data(), y.data());
    int wrong = 0;
    for (int i = 0; i < n; i++)
        wrong += y[i] != 2 * i + i % 5;
    printf("%s\n", wrong ? "FAILED" : "PASSED");
    return wrong ? 1 : 0;
}
