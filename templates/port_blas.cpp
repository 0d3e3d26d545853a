// Takes out of y the part that points along x, and returns the length of what is left.
// TODO 1: this is working CUDA. Port it to HIP and hipBLAS.
// By hand: hiptutor run port_blas.cpp -lhipblas
#include <cublas_v2.h>
#include <cuda_runtime.h>

// TODO 2: the library can do this too. Delete the kernel, and call the library in its place.
__global__ void subtract(int n, float factor, const float *x, float *y) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] -= factor * x[i];
}

float orthogonalise(int n, const float *x, float *y) {
    cublasHandle_t handle;
    cublasCreate(&handle);
    float *d_x, *d_y;
    cudaMalloc(&d_x, n * sizeof(float));
    cudaMalloc(&d_y, n * sizeof(float));
    cublasSetVector(n, sizeof(float), x, 1, d_x, 1);
    cublasSetVector(n, sizeof(float), y, 1, d_y, 1);

    float xy, xx, length;
    cublasSdot(handle, n, d_x, 1, d_y, 1, &xy);
    cublasSdot(handle, n, d_x, 1, d_x, 1, &xx);
    subtract<<<(n + 255) / 256, 256>>>(n, xy / xx, d_x, d_y);
    cublasSnrm2(handle, n, d_y, 1, &length);

    cublasGetVector(n, sizeof(float), d_y, 1, y, 1);
    cudaFree(d_x);
    cudaFree(d_y);
    cublasDestroy(handle);
    return length;
}

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <cmath>
#include <cstdio>
#include <vector>

int main() {
    const int n = 900;
    std::vector<float> x(n, 2), y(n);
    for (int i = 0; i < n; i++)
        y[i] = i % 2 ? 6 : 4;
    int wrong = !(std::fabs(orthogonalise(n, x.data(), y.data()) - 30) < 1e-3);
    for (int i = 0; i < n; i++)
        wrong += !(std::fabs(y[i] - (i % 2 ? 1 : -1)) < 1e-4);
    printf("%s\n", wrong ? "FAILED" : "PASSED");
    return wrong ? 1 : 0;
}
