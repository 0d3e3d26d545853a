// Finds the largest sample: shuffles within each wavefront, then across the block.
#include <climits>
#include <hip/hip_runtime.h>

// Leave this part as it is. With -DWIDTH=32, a GPU of 64 lanes shuffles like one of 32.
#ifndef WIDTH
#define WIDTH 64
#endif
#define LANES (WIDTH < warpSize ? WIDTH : warpSize)

__device__ int shuffle_down(int value, int offset) {
    return __shfl_down(value, offset, LANES);
}

const int BLOCK = 256;

// Lane 0 gets the largest of the wavefront's values.
__device__ int wave_max(int value) {
    // TODO: here and in the kernel, find all that assumes 64 lanes.
    for (int offset = 32; offset > 0; offset /= 2)
        value = max(value, shuffle_down(value, offset));
    return value;
}

__global__ void find_peak(const int *samples, int n, int *peak) {
    __shared__ int of_wave[4];
    int lane = threadIdx.x & 63, wave = threadIdx.x >> 6;
    int i = blockIdx.x * blockDim.x + threadIdx.x;

    int best = wave_max(i < n ? samples[i] : INT_MIN);
    if (lane == 0)
        of_wave[wave] = best;
    __syncthreads();

    if (wave == 0) {
        best = wave_max(lane < 4 ? of_wave[lane] : INT_MIN);
        if (lane == 0)
            atomicMax(peak, best);
    }
}

int peak_level(const int *samples, int n) {
    int peak = INT_MIN;
    int *d_samples;
    hipMalloc(&d_samples, n * sizeof(int));
    hipMemcpy(d_samples, samples, n * sizeof(int), hipMemcpyHostToDevice);
    int *d_peak;
    hipMalloc(&d_peak, sizeof(int));
    hipMemcpy(d_peak, &peak, sizeof(int), hipMemcpyHostToDevice);

    find_peak<<<(n + BLOCK - 1) / BLOCK, BLOCK>>>(d_samples, n, d_peak);

    hipMemcpy(&peak, d_peak, sizeof(int), hipMemcpyDeviceToHost);
    hipFree(d_samples);
    hipFree(d_peak);
    return peak;
}

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <cstdio>
#include <vector>

int main() {
    // Build this with -DWIDTH=32 too.
    const int n = 1000;
    int wrong = 0;
    for (int at = 0; at < n; at += 111) {
        std::vector<int> samples(n, -50);
        samples[at] = -7;
        wrong += peak_level(samples.data(), n) != -7;
    }
    printf("%s\n", wrong ? "FAILED" : "PASSED");
    return wrong ? 1 : 0;
}
