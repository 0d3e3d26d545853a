// Adds up an array: each thread adds its element to the total with an atomic.
#include <hip/hip_runtime.h>

const int BLOCK = 256;

__global__ void add_up(const double *x, int n, double *sum) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        atomicAdd(sum, x[i]);
}

double tree_sum(const double *x, int n) {
    double *d_x;
    hipMalloc(&d_x, n * sizeof(double));
    hipMemcpy(d_x, x, n * sizeof(double), hipMemcpyHostToDevice);
    double *d_sum;
    hipMalloc(&d_sum, sizeof(double));
    hipMemset(d_sum, 0, sizeof(double));

    add_up<<<(n + BLOCK - 1) / BLOCK, BLOCK>>>(d_x, n, d_sum);

    double sum;
    hipMemcpy(&sum, d_sum, sizeof(double), hipMemcpyDeviceToHost);
    hipFree(d_x);
    hipFree(d_sum);
    return sum;
}
