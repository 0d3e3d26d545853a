// Rounds off the peaks of a signal, in place.
#include <hip/hip_runtime.h>

__global__ void squash(float *x, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        x[i] = x[i] / (1 + fabsf(x[i]));
}

void soften(float *x, int n) {
    size_t bytes = n * sizeof(float);
    float *d_x;
    hipMalloc(&d_x, bytes);
    // TODO 1: pin x, and create the streams.

    // TODO 2: queue these three steps for each chunk, in that chunk's stream.
    hipMemcpy(d_x, x, bytes, hipMemcpyHostToDevice);
    squash<<<(n + 255) / 256, 256>>>(d_x, n);
    hipMemcpy(x, d_x, bytes, hipMemcpyDeviceToHost);

    // TODO 3: wait for the streams, destroy them, and unpin x.
    hipFree(d_x);
}

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <cmath>
#include <cstdio>
#include <vector>

int main() {
    const int n = 100003;
    std::vector<float> x(n);
    for (int i = 0; i < n; i++)
        x[i] = i % 7;
    soften(x.data(), n);
    int wrong = 0;
    for (int i = 0; i < n; i++)
        wrong += !(std::fabs(x[i] - i % 7 / (1.0 + i % 7)) < 1e-5);
    printf("This tests the values only. A check also tests the overlap.\n");
    printf("%s\n", wrong ? "FAILED" : "PASSED");
    return wrong ? 1 : 0;
}
