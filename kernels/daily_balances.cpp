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

const int BATCH = 16; // loads in flight

__global__ void add_up(const float *change, float *balance, int days, int accounts) {
    int account = blockIdx.x * blockDim.x + threadIdx.x;
    if (account >= accounts)
        return;
    float sum = 0;
    int day = 0;
    for (; day + BATCH <= days; day += BATCH) {
        float batch[BATCH];
#pragma unroll
        for (int k = 0; k < BATCH; k++)
            batch[k] = change[(day + k) * accounts + account];
#pragma unroll
        for (int k = 0; k < BATCH; k++) {
            sum += batch[k];
            balance[(day + k) * accounts + account] = sum;
        }
    }
    for (; day < days; day++) { // the days that make no whole batch
        sum += change[day * accounts + account];
        balance[day * accounts + account] = sum;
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
