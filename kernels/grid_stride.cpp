// Adds interest to any number of accounts, with a grid of a fixed size.
#include <hip/hip_runtime.h>

__global__ void grow(double *balance, double rate, int n) {
    int first = blockIdx.x * blockDim.x + threadIdx.x;
    int stride = gridDim.x * blockDim.x;
    for (int i = first; i < n; i += stride)
        balance[i] += rate * balance[i];
}

void add_interest(double *balance, double rate, int n) {
    size_t bytes = n * sizeof(double);
    double *d_balance;
    hipMalloc(&d_balance, bytes);
    hipMemcpy(d_balance, balance, bytes, hipMemcpyHostToDevice);
    grow<<<40, 256>>>(d_balance, rate, n);
    hipMemcpy(balance, d_balance, bytes, hipMemcpyDeviceToHost);
    hipFree(d_balance);
}
