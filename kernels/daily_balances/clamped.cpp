// The balance of each account after each day: a running sum down the columns of `change`.
#include <hip/hip_runtime.h>

#include <cstdio>
#include <cstdlib>

#define CHECK(call)                                                                 \
    do {                                                                            \
        hipError_t status_ = (call);                                                \
        if (status_ != hipSuccess) {                                                \
            fprintf(stderr, "line %d: %s\n", __LINE__, hipGetErrorString(status_)); \
            exit(1);                                                                \
        }                                                                           \
    } while (0)

__global__ void add_up(const float *change, float *balance, int days, int accounts) {
    int account = blockIdx.x * blockDim.x + threadIdx.x;
    if (account >= accounts)
        return;
    float sum = 0;
    for (int first = 0; first < days; first += 8) {
        float v[8];
#pragma unroll
        for (int k = 0; k < 8; k++) // past the end, load the last day again
            v[k] = change[min(first + k, days - 1) * accounts + account];
#pragma unroll
        for (int k = 0; k < 8; k++)
            v[k] = sum += v[k];
#pragma unroll
        for (int k = 0; k < 8; k++)
            if (first + k < days)
                balance[(first + k) * accounts + account] = v[k];
    }
}

void daily_balances(const float *change, float *balance, int days, int accounts) {
    size_t bytes = (size_t)days * accounts * sizeof(float);
    float *d_change, *d_balance;
    CHECK(hipMalloc(&d_change, bytes));
    CHECK(hipMalloc(&d_balance, bytes));
    CHECK(hipMemcpy(d_change, change, bytes, hipMemcpyHostToDevice));

    add_up<<<(accounts + 63) / 64, 64>>>(d_change, d_balance, days, accounts);
    CHECK(hipGetLastError());

    CHECK(hipMemcpy(balance, d_balance, bytes, hipMemcpyDeviceToHost));
    CHECK(hipFree(d_change));
    CHECK(hipFree(d_balance));
}
