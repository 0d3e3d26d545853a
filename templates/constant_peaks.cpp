// Adds up a few peaks at many positions, with the peaks in constant memory.
#include <hip/hip_runtime.h>

const int MOST_PEAKS = 16;

// TODO 1: declare constant memory for the centres and the heights.

__global__ void add_peaks(const float *x, float *y, int count, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    // TODO 2: add up the peaks at x[i], and store the sum.
}

void spectrum(const float *centres, const float *heights, int count, const float *x, float *y,
              int n) {
    // TODO 3: copy the count centres and heights to constant memory.

    size_t bytes = n * sizeof(float);
    float *d_x, *d_y;
    hipMalloc(&d_x, bytes);
    hipMalloc(&d_y, bytes);
    hipMemcpy(d_x, x, bytes, hipMemcpyHostToDevice);
    add_peaks<<<(n + 255) / 256, 256>>>(d_x, d_y, count, n);
    hipMemcpy(y, d_y, bytes, hipMemcpyDeviceToHost);
    hipFree(d_x);
    hipFree(d_y);
}

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <cmath>
#include <cstdio>
#include <vector>

int main() {
    std::vector<float> centres = {0, 2}, heights = {10, 20}, x = {0, 1, 2}, y(3),
                       expected = {14, 15, 22};
    spectrum(centres.data(), heights.data(), 2, x.data(), y.data(), 3);
    int wrong = 0;
    for (int i = 0; i < 3; i++)
        wrong += !(std::fabs(y[i] - expected[i]) < 1e-4);
    printf("%s\n", wrong ? "FAILED" : "PASSED");
    return wrong ? 1 : 0;
}
