// Finds how much each day's level differs from the day before. Day 0 gives 0.
#include <hip/hip_runtime.h>

__global__ void differences(const int *level, int *change, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int lane = threadIdx.x % warpSize;
    int today = i < n ? level[i] : 0;
    int yesterday = __shfl_up(today, 1);
    if (i >= n)
        return;
    if (lane == 0)
        yesterday = i > 0 ? level[i - 1] : today;
    change[i] = today - yesterday;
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
