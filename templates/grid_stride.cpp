// Adds interest to any number of accounts, with a grid of a fixed size.
#include <hip/hip_runtime.h>

__global__ void grow(double *balance, double rate, int n) {
    // TODO 1: find this thread's first element, and the distance to its next.

    // TODO 2: update each of its elements, in a loop.
}

void add_interest(double *balance, double rate, int n) {
    size_t bytes = n * sizeof(double);
    double *d_balance;
    hipMalloc(&d_balance, bytes);
    hipMemcpy(d_balance, balance, bytes, hipMemcpyHostToDevice);
    grow<<<40, 256>>>(d_balance, rate, n);
    hipMemcpy(balance, d_balance, bytes, hipMemcpyDeviceToHost);
    hipFree(d_balance);
}

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <cstdio>
#include <vector>

int main() {
    const int n = 30001;
    std::vector<double> balance(n, 100);
    add_interest(balance.data(), 0.25, n);
    int wrong = 0;
    for (double value : balance)
        wrong += value != 125;
    printf("%s\n", wrong ? "FAILED" : "PASSED");
    return wrong ? 1 : 0;
}
