// Turns each account's row of payments into its balance after each day.
#include <hip/hip_runtime.h>

const int BLOCK = 256;

// One block for each account, and one thread for each day. days is at most BLOCK.
__global__ void scan_rows(const int *payments, int *balances, int days) {
    int t = threadIdx.x, at = blockIdx.x * days + t;
    int sum = 0;
    for (int day = 0; day <= t && t < days; day++)
        sum += payments[at - day];
    if (t < days)
        balances[at] = sum;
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
