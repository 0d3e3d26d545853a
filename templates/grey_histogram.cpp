// Counts how many pixels of an image have each of the 256 grey levels.
#include <hip/hip_runtime.h>

const int BINS = 256;

__global__ void count_levels(const unsigned char *pixels, int n, int *counts) {
    // TODO 1: declare this block's own histogram in shared memory, and clear it.

    // TODO 2: count into that, and not into counts.
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        atomicAdd(&counts[pixels[i]], 1);

    // TODO 3: add the block's histogram to counts.
}

void grey_histogram(const unsigned char *pixels, int n, int *counts) {
    unsigned char *d_pixels;
    hipMalloc(&d_pixels, n * sizeof(unsigned char));
    hipMemcpy(d_pixels, pixels, n * sizeof(unsigned char), hipMemcpyHostToDevice);
    int *d_counts;
    hipMalloc(&d_counts, BINS * sizeof(int));
    hipMemset(d_counts, 0, BINS * sizeof(int));

    // TODO 4: launch fewer blocks, so that each has many more pixels than bins.
    int blocks = (n + 255) / 256;
    count_levels<<<blocks, 256>>>(d_pixels, n, d_counts);

    hipMemcpy(counts, d_counts, BINS * sizeof(int), hipMemcpyDeviceToHost);
    hipFree(d_pixels);
    hipFree(d_counts);
}

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <cstdio>
#include <vector>

int main() {
    const int n = 10007;
    std::vector<unsigned char> pixels(n);
    std::vector<int> counts(BINS), expected(BINS);
    for (int i = 0; i < n; i++) {
        pixels[i] = i * i % 251;
        expected[pixels[i]]++;
    }
    grey_histogram(pixels.data(), n, counts.data());
    bool wrong = counts != expected;
    printf("%s\n", wrong ? "FAILED" : "PASSED");
    return wrong ? 1 : 0;
}
