// Turns each account's row of payments into its balance after each day.
#include <hip/hip_runtime.h>

const int BLOCK = 256;

// One block for each account, and one thread for each day. days is at most BLOCK.
__global__ void scan_rows(const int *payments, int *balances, int days) {
    int t = threadIdx.x, at = blockIdx.x * days + t;
    __shared__ int sums[BLOCK];
    sums[t] = t < days ? payments[at] : 0;
    __syncthreads();

    for (int reach = 1; reach < BLOCK; reach *= 2) {
        int left = t >= reach ? sums[t - reach] : 0;
        __syncthreads(); // all have read
        sums[t] += left;
        __syncthreads(); // all have written
    }

    if (t < days)
        balances[at] = sums[t];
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
