// Finds the lowest of n prices, with a tree in each block.
#include <climits>
#include <hip/hip_runtime.h>

const int BLOCK = 128;

__global__ void find_lowest(const int *prices, int n, int *lowest) {
    __shared__ int best[BLOCK];
    int t = threadIdx.x;
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    best[t] = prices[min(i, n - 1)];
    for (int half = BLOCK / 2; half > 0; half /= 2) {
        __syncthreads();
        if (t < half && best[t + half] < best[t])
            best[t] = best[t + half];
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
