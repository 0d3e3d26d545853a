// Gives each group of 500 values its share of the total, in one launch.
#include <cstdio>
#include <cstdlib>
#include <hip/hip_runtime.h>

#define CHECK(call)                                                                 \
    do {                                                                            \
        hipError_t status_ = (call);                                                \
        if (status_ != hipSuccess) {                                                \
            fprintf(stderr, "line %d: %s\n", __LINE__, hipGetErrorString(status_)); \
            exit(1);                                                                \
        }                                                                           \
    } while (0)

const int GROUP = 500, BLOCK = 128;

// Every thread of the block must call this, and each gets the sum.
__device__ double block_sum(double value) {
    __shared__ double sums[BLOCK];
    int t = threadIdx.x;
    sums[t] = value;
    __syncthreads();
    for (int half = BLOCK / 2; half > 0; half /= 2) {
        if (t < half)
            sums[t] += sums[t + half];
        __syncthreads();
    }
    double sum = sums[0];
    __syncthreads();
    return sum;
}

__global__ void share_out(const double *values, double *shares, int *finished, int n) {
    __shared__ bool last;
    int t = threadIdx.x, first = blockIdx.x * GROUP, groups = gridDim.x;
    double mine = 0;
    for (int k = t; k < GROUP && first + k < n; k += BLOCK)
        mine += values[first + k];
    double sum = block_sum(mine);
    if (t == 0) {
        shares[blockIdx.x] = sum;
        __threadfence(); // the sum, before the ticket
        last = atomicAdd(finished, 1) == groups - 1;
    }
    __syncthreads();
    if (!last)
        return;

    __threadfence(); // the ticket, before the others' sums
    mine = 0;
    for (int g = t; g < groups; g += BLOCK)
        mine += shares[g];
    double total = block_sum(mine);
    for (int g = t; g < groups; g += BLOCK)
        shares[g] /= total;
}

void group_shares(const double *values, double *shares, int n) {
    int groups = (n + GROUP - 1) / GROUP;
    double *d_values, *d_shares;
    int *d_finished;
    CHECK(hipMalloc(&d_values, n * sizeof(double)));
    CHECK(hipMalloc(&d_shares, groups * sizeof(double)));
    CHECK(hipMalloc(&d_finished, sizeof(int)));
    CHECK(hipMemcpy(d_values, values, n * sizeof(double), hipMemcpyHostToDevice));
    CHECK(hipMemset(d_finished, 0, sizeof(int)));
    share_out<<<groups, BLOCK>>>(d_values, d_shares, d_finished, n);
    CHECK(hipGetLastError());
    CHECK(hipMemcpy(shares, d_shares, groups * sizeof(double), hipMemcpyDeviceToHost));
    CHECK(hipFree(d_values));
    CHECK(hipFree(d_shares));
    CHECK(hipFree(d_finished));
}
