// Adds up an array: a tree within each block, then one atomic for the block.
#include <hip/hip_runtime.h>

const int BLOCK = 256;

__global__ void add_up(const double *x, int n, double *sum) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    __shared__ double partial[BLOCK];
    int t = threadIdx.x;
    partial[t] = i < n ? x[i] : 0.0;
    __syncthreads();

    for (int half = BLOCK / 2; half > 0; half /= 2) {
        if (t < half)
            partial[t] += partial[t + half];
        __syncthreads(); // this level is done
    }

    if (t == 0)
        atomicAdd(sum, partial[0]);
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
