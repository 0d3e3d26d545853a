// Adds up an array: a tree within each block, then one atomic for the block.
#include <hip/hip_runtime.h>

const int BLOCK = 256;

__global__ void add_up(const double *x, int n, double *sum) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    // TODO 1: put this thread's element into a shared array. What does a spare thread put?

    // TODO 2: fold the array in half until one value is left.

    // TODO 3: have one thread add that value to *sum, in place of these two lines.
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

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <cstdio>
#include <vector>

int main() {
    const int n = 10007;
    std::vector<double> x(n);
    for (int i = 0; i < n; i++)
        x[i] = i + 1;
    bool wrong = tree_sum(x.data(), n) != n * (n + 1) / 2;
    printf("%s\n", wrong ? "FAILED" : "PASSED");
    return wrong ? 1 : 0;
}
