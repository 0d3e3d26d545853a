// Fills an array of any length with evenly spaced values.
#include <hip/hip_runtime.h>

__global__ void fill(double *out, double start, double step, int n) {
    // TODO 1: if this thread has an element i, set it to start + i * step.
}

void ramp(double *out, double start, double step, int n) {
    int threads = 256;
    // TODO 2: one block is not always enough. Use the fewest that cover n elements.
    int blocks = 1;

    size_t bytes = n * sizeof(double);
    double *d_out;
    hipMalloc(&d_out, bytes);
    fill<<<blocks, threads>>>(d_out, start, step, n);
    hipMemcpy(out, d_out, bytes, hipMemcpyDeviceToHost);
    hipFree(d_out);
}

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <cmath>
#include <cstdio>
#include <vector>

int main() {
    const int n = 1000;
    std::vector<double> out(n);
    ramp(out.data(), 3, 0.5, n);
    int wrong = 0;
    for (int i = 0; i < n; i++)
        wrong += out[i] != 3 + i * 0.5;
    printf("%s\n", wrong ? "FAILED" : "PASSED");
    return wrong ? 1 : 0;
}
