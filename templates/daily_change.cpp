// Finds how much each day's level differs from the day before. Day 0 gives 0.
#include <hip/hip_runtime.h>

__global__ void differences(const int *level, int *change, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    int today = level[i], yesterday;
    if (threadIdx.x > 0)
        yesterday = __shfl_up(today, 1);
    else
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

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <cstdio>
#include <vector>

int main() {
    const int n = 1000;
    std::vector<int> level(n), change(n);
    for (int i = 0; i < n; i++)
        level[i] = i * i + 5;
    daily_change(level.data(), change.data(), n);
    int wrong = change[0] != 0;
    for (int i = 1; i < n; i++)
        wrong += change[i] != 2 * i - 1;
    printf("%s\n", wrong ? "FAILED" : "PASSED");
    return wrong ? 1 : 0;
}
