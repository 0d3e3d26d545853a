// Finds each runner's place within a heat of 256, with a block for each heat.
#include <hip/hip_runtime.h>

const int HEAT = 256;

__global__ void find_places(const int *times, int *place, int n) {
    int first = blockIdx.x * HEAT;
    int runners = min(HEAT, n - first); // in this block's heat
    int i = first + threadIdx.x;

    // TODO 1: declare a shared array, and load this heat's times into it.

    // TODO 2: wait until all of them are there.

    // TODO 3: count the faster runners, and store this one's place.
}

void heat_places(const int *times, int *place, int n) {
    size_t bytes = n * sizeof(int);
    int *d_times, *d_place;
    hipMalloc(&d_times, bytes);
    hipMalloc(&d_place, bytes);
    hipMemcpy(d_times, times, bytes, hipMemcpyHostToDevice);
    find_places<<<(n + HEAT - 1) / HEAT, HEAT>>>(d_times, d_place, n);
    hipMemcpy(place, d_place, bytes, hipMemcpyDeviceToHost);
    hipFree(d_times);
    hipFree(d_place);
}

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <cstdio>
#include <vector>

int main() {
    const int n = 300;
    std::vector<int> times(n), place(n);
    for (int i = 0; i < n; i++)
        times[i] = 2000 - i;
    heat_places(times.data(), place.data(), n);
    int wrong = 0;
    for (int i = 0; i < n; i++)
        wrong += place[i] != (i < HEAT ? HEAT : n) - i;
    printf("%s\n", wrong ? "FAILED" : "PASSED");
    return wrong ? 1 : 0;
}
