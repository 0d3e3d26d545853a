// Turns each account's row of payments into its balance after each day.
#include <hip/hip_runtime.h>

const int BLOCK = 256;

// One block for each account, and one thread for each day. days is at most BLOCK.
__global__ void scan_rows(const int *payments, int *balances, int days) {
    int t = threadIdx.x, at = blockIdx.x * days + t;
    // TODO: load the row into shared memory, scan it there, and store it.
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

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <cstdio>
#include <vector>

int main() {
    const int accounts = 3, days = 200;
    std::vector<int> payments(accounts * days), balances(accounts * days);
    for (int i = 0; i < accounts * days; i++)
        payments[i] = i % 17 - 6;
    running_balance(payments.data(), balances.data(), accounts, days);
    int wrong = 0;
    for (int i = 0; i < accounts * days; i++)
        wrong += balances[i] != payments[i] + (i % days ? balances[i - 1] : 0);
    printf("%s\n", wrong ? "FAILED" : "PASSED");
    return wrong ? 1 : 0;
}
