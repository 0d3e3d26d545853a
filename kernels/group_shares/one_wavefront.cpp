// A block is one wavefront and takes several groups. The total is added up atomically.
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

__global__ void share_out(const double *values, double *shares, double *total, unsigned *tickets,
                          int n, int groups) {
    for (int g = blockIdx.x; g < groups; g += gridDim.x) {
        double sum = 0;
        for (int i = 500 * g + threadIdx.x; i < min(n, 500 * (g + 1)); i += warpSize)
            sum += values[i];
        for (int reach = warpSize / 2; reach > 0; reach /= 2)
            sum += __shfl_xor(sum, reach);
        if (threadIdx.x == 0) {
            shares[g] = sum;
            atomicAdd(total, sum);
        }
    }
    __shared__ unsigned ticket;
    __threadfence();
    __syncthreads();
    if (threadIdx.x == 0)
        ticket = atomicAdd(tickets, 1u);
    __syncthreads();
    if (ticket + 1 == gridDim.x) {
        __threadfence();
        for (int g = threadIdx.x; g < groups; g += warpSize)
            shares[g] = shares[g] / *total;
    }
}

void group_shares(const double *values, double *shares, int n) {
    int groups = (n + 499) / 500, lanes;
    CHECK(hipDeviceGetAttribute(&lanes, hipDeviceAttributeWarpSize, 0));
    double *d_all;
    CHECK(hipMalloc(&d_all, (2 + groups + n) * sizeof(double)));
    double *d_shares = d_all + 2, *d_values = d_shares + groups;
    CHECK(hipMemset(d_all, 0, 2 * sizeof(double)));
    CHECK(hipMemcpy(d_values, values, n * sizeof(double), hipMemcpyHostToDevice));
    int blocks = groups < 104 ? groups : 104;
    share_out<<<blocks, lanes>>>(d_values, d_shares, d_all, (unsigned *)(d_all + 1), n, groups);
    CHECK(hipMemcpy(shares, d_shares, groups * sizeof(double), hipMemcpyDeviceToHost));
    CHECK(hipFree(d_all));
}
