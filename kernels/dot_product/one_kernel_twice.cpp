// A dot product whose additions happen in the same order on every run.
#include <hip/hip_runtime.h>

const int BLOCK = 256;

// With no b, it adds up a.
__global__ void fold(const double *a, const double *b, int n, double *out) {
    __shared__ double s[BLOCK];
    int t = threadIdx.x;
    s[t] = 0;
    for (int i = blockIdx.x * BLOCK + t; i < n; i += gridDim.x * BLOCK)
        s[t] += b ? a[i] * b[i] : a[i];
    for (int step = BLOCK >> 1; step; step >>= 1) {
        __syncthreads();
        if (t < step)
            s[t] += s[t + step];
    }
    if (t == 0)
        out[blockIdx.x] = s[0];
}

double dot_product(const double *a, const double *b, int n) {
    double *d_a;
    hipMalloc(&d_a, n * sizeof(double));
    hipMemcpy(d_a, a, n * sizeof(double), hipMemcpyHostToDevice);
    double *d_b;
    hipMalloc(&d_b, n * sizeof(double));
    hipMemcpy(d_b, b, n * sizeof(double), hipMemcpyHostToDevice);

    double dot = 0;
    int blocks = (n + BLOCK - 1) / BLOCK;
    double *d_sums;
    hipMalloc(&d_sums, (blocks + 1) * sizeof(double));
    fold<<<blocks, BLOCK>>>(d_a, d_b, n, d_sums);
    fold<<<1, BLOCK>>>(d_sums, nullptr, blocks, d_sums + blocks);
    hipMemcpy(&dot, d_sums + blocks, sizeof dot, hipMemcpyDeviceToHost);
    hipFree(d_sums);

    hipFree(d_a);
    hipFree(d_b);
    return dot;
}
