// A dot product whose additions happen in the same order on every run.
#include <hip/hip_runtime.h>

const int BLOCK = 256;

// Every thread of the block must call this. Each gets the sum of all their values.
__device__ double block_sum(double value) {
    __shared__ double cell[BLOCK];
    cell[threadIdx.x] = value;
    __syncthreads();
    for (int half = BLOCK / 2; half > 0; half /= 2) {
        if (threadIdx.x < half)
            cell[threadIdx.x] += cell[threadIdx.x + half];
        __syncthreads();
    }
    return cell[0];
}

__global__ void partial_dots(const double *a, const double *b, int n, double *partials) {
    double mine = 0;
    for (int i = blockIdx.x * BLOCK + threadIdx.x; i < n; i += gridDim.x * BLOCK)
        mine += a[i] * b[i];
    double sum = block_sum(mine);
    if (threadIdx.x == 0)
        partials[blockIdx.x] = sum;
}

__global__ void finish(const double *partials, int count, double *dot) {
    double mine = 0;
    for (int i = threadIdx.x; i < count; i += BLOCK)
        mine += partials[i];
    double total = block_sum(mine);
    if (threadIdx.x == 0)
        *dot = total;
}

double dot_product(const double *a, const double *b, int n) {
    double *d_a;
    hipMalloc(&d_a, n * sizeof(double));
    hipMemcpy(d_a, a, n * sizeof(double), hipMemcpyHostToDevice);
    double *d_b;
    hipMalloc(&d_b, n * sizeof(double));
    hipMemcpy(d_b, b, n * sizeof(double), hipMemcpyHostToDevice);

    double dot = 0;
    int blocks = (n + 8 * BLOCK - 1) / (8 * BLOCK);
    double *d_partials;
    hipMalloc(&d_partials, blocks * sizeof(double));
    double *d_dot;
    hipMalloc(&d_dot, sizeof(double));
    partial_dots<<<blocks, BLOCK>>>(d_a, d_b, n, d_partials);
    finish<<<1, BLOCK>>>(d_partials, blocks, d_dot);
    hipMemcpy(&dot, d_dot, sizeof(double), hipMemcpyDeviceToHost);
    hipFree(d_partials);
    hipFree(d_dot);

    hipFree(d_a);
    hipFree(d_b);
    return dot;
}
