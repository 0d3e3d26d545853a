// Turns each account's row of payments into its balance after each day.
#include <hip/hip_runtime.h>

const int BLOCK = 256;

// One block for each account, and one thread for each day. days is at most BLOCK.
__global__ void scan_rows(const int *payments, int *balances, int days) {
    int t = threadIdx.x, at = blockIdx.x * days + t;
    __shared__ int buffer[2][BLOCK];
    int from = 0;
    if (t < days)
        buffer[from][t] = payments[at];
    for (int d = 1; d < days; d <<= 1, from ^= 1) {
        __syncthreads();
        if (t < days)
            buffer[from ^ 1][t] = buffer[from][t] + (t < d ? 0 : buffer[from][t - d]);
    }
    if (t < days)
        balances[at] = buffer[from][t];
}

void running_balance(const int *payments, int *balances, int accounts, int days) {
    int n = accounts * days;
    int *d_payments;
    hipMalloc(&d_payments, n * sizeof(int));
    hipMemcpy(d_payments, payments, n * sizeof(int), hipMemcpyHostToDevice);
    int *d_balances;
    hipMalloc(&d_balances, n * sizeof(int));
    scan_rows<<<accounts, BLOCK>>>(d_payments, d_balances, days);
    hipMemcpy(balances, d_balances, n * sizeof(int), hipMemcpyDeviceToHost);
    hipFree(d_payments);
    hipFree(d_balances);
}
