// Turns each account's row of payments into its balance after each day.
#include <hip/hip_runtime.h>

const int BLOCK = 256;

// One block for each account, and one thread for each day. days is at most BLOCK.
__global__ void scan_rows(const int *payments, int *balances, int days) {
    int t = threadIdx.x, at = blockIdx.x * days + t;
    __shared__ int s[BLOCK];
    s[t] = t < days ? payments[at] : 0;
    for (int d = 1; d < BLOCK; d *= 2) {
        __syncthreads();
        if ((t + 1) % (2 * d) == 0)
            s[t] += s[t - d];
    }
    for (int d = BLOCK / 4; d > 0; d /= 2) {
        __syncthreads();
        if ((t + 1) % (2 * d) == 0 && t + d < BLOCK)
            s[t + d] += s[t];
    }
    __syncthreads();
    if (t < days)
        balances[at] = s[t];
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
