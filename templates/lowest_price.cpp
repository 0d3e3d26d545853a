// Finds the lowest of n prices, with a tree in each block.
#include <climits>
#include <hip/hip_runtime.h>

const int BLOCK = 192;

__global__ void find_lowest(const int *prices, int n, int *lowest) {
    __shared__ int best[BLOCK];
    int t = threadIdx.x;
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    best[t] = i < n ? prices[i] : 0;

    for (int half = BLOCK / 2; half > 0; half /= 2) {
        if (t < half)
            best[t] = min(best[t], best[t + half]);
        __syncthreads();
    }

    if (t == 0)
        atomicMin(lowest, best[0]);
}

int lowest_price(const int *prices, int n) {
    int lowest = INT_MAX;
    int *d_prices;
    hipMalloc(&d_prices, n * sizeof(int));
    hipMemcpy(d_prices, prices, n * sizeof(int), hipMemcpyHostToDevice);
    int *d_lowest;
    hipMalloc(&d_lowest, sizeof(int));
    hipMemcpy(d_lowest, &lowest, sizeof(int), hipMemcpyHostToDevice);

    find_lowest<<<(n + BLOCK - 1) / BLOCK, BLOCK>>>(d_prices, n, d_lowest);

    hipMemcpy(&lowest, d_lowest, sizeof(int), hipMemcpyDeviceToHost);
    hipFree(d_prices);
    hipFree(d_lowest);
    return lowest;
}

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <cstdio>
#include <vector>

int main() {
    const int n = 1000;
    int wrong = 0;
    for (int bargain = 0; bargain < n; bargain += 100) {
        std::vector<int> prices(n, 500);
        prices[bargain] = 7;
        wrong += lowest_price(prices.data(), n) != 7;
    }
    printf("%s\n", wrong ? "FAILED" : "PASSED");
    return wrong ? 1 : 0;
}
