// Turns scores into shares of a whole, with the host and the GPU taking turns on one array.
#include <cmath>
#include <cstring>
#include <hip/hip_runtime.h>

__global__ void exponentiate(double *x, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        x[i] = exp(x[i]);
}

__global__ void divide(double *x, double total, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        x[i] /= total;
}

void to_shares(const double *scores, double *shares, int n) {
    size_t bytes = n * sizeof(double);
    int blocks = (n + 255) / 256;
    double *x;
    hipMallocManaged(&x, bytes);
    memcpy(x, scores, bytes);

    exponentiate<<<blocks, 256>>>(x, n);
    hipDeviceSynchronize();
    double total = 0;
    for (int i = 0; i < n; i++)
        total += x[i];

    divide<<<blocks, 256>>>(x, total, n);
    hipDeviceSynchronize();
    memcpy(shares, x, bytes);
    hipFree(x);
}
