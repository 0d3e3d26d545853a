// Finds how much each day's level differs from the day before. Day 0 gives 0.
#include <hip/hip_runtime.h>

__global__ void differences(const int *level, int *change, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    int mine = level[i], left = __shfl_up(mine, 1);
    change[i] = mine - (i % warpSize == 0 && i > 0 ? level[i - 1] : left);
}

void daily_change(const int *level, int *change, int n) {
    int *d_level;
    hipMalloc(&d_level, n * sizeof(int));
    hipMemcpy(d_level, level, n * sizeof(int), hipMemcpyHostToDevice);
    int *d_change;
    hipMalloc(&d_change, n * sizeof(int));
    differences<<<(n + 255) / 256, 256>>>(d_level, d_change, n);
    hipMemcpy(change, d_change, n * sizeof(int), hipMemcpyDeviceToHost);
    hipFree(d_level);
    hipFree(d_change);
}
