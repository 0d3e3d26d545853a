// Fades one channel of a recording out and the other in.
#include <hip/hip_runtime.h>

__global__ void slide(float *samples, float from, float to, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        samples[i] *= from + (to - from) * i / n;
}

void fade(float *left, float *right, int n) {
    size_t bytes = n * sizeof(float);
    float *d_left, *d_right;
    hipMalloc(&d_left, bytes);
    hipMalloc(&d_right, bytes);
    hipMemcpy(d_left, left, bytes, hipMemcpyHostToDevice);
    hipMemcpy(d_right, right, bytes, hipMemcpyHostToDevice);

    // TODO 1: create a stream for each channel.

    // TODO 2: put each launch in its stream.
    int blocks = (n + 255) / 256;
    slide<<<blocks, 256>>>(d_left, 1, 0, n);
    slide<<<blocks, 256>>>(d_right, 0, 1, n);

    hipMemcpy(left, d_left, bytes, hipMemcpyDeviceToHost);
    hipMemcpy(right, d_right, bytes, hipMemcpyDeviceToHost);
    // TODO 3: destroy the streams.
    hipFree(d_left);
    hipFree(d_right);
}

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <cmath>
#include <cstdio>
#include <vector>

int main() {
    const int n = 5003;
    std::vector<float> left(n, 2), right(n, 3);
    fade(left.data(), right.data(), n);
    int wrong = 0;
    for (int i = 0; i < n; i++) {
        wrong += !(std::fabs(left[i] - 2.0 * (n - i) / n) < 1e-5);
        wrong += !(std::fabs(right[i] - 3.0 * i / n) < 1e-5);
    }
    printf("This tests the values only. A check also tests the overlap.\n");
    printf("%s\n", wrong ? "FAILED" : "PASSED");
    return wrong ? 1 : 0;
}
