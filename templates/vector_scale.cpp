// Multiplies every element of a vector by a number, on the GPU.
#include <hip/hip_runtime.h>

#ifndef BLOCK_SIZE
#define BLOCK_SIZE 256
#endif

__global__ void scale(const double *input, double *result, double alpha, int n) {
    // TODO 1: find this thread's element and, if there is one, scale it.
}

// input and result point to host memory.
void vector_scale(const double *input, double *result, double alpha, int n) {
    size_t bytes = n * sizeof(double);
    double *d_input, *d_result;
    hipMalloc(&d_input, bytes);
    hipMalloc(&d_result, bytes);

    // TODO 2: copy the input to the device.

    // TODO 3: work out how many blocks of BLOCK_SIZE threads cover n, and launch scale.

    // TODO 4: copy the result back to the host.

    hipFree(d_input);
    hipFree(d_result);
}

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <cmath>
#include <cstdio>
#include <vector>

int main() {
    const int n = 10007;
    const double alpha = 2.5;
    std::vector<double> input(n), result(n);
    for (int i = 0; i < n; i++)
        input[i] = std::cos(i);
    vector_scale(input.data(), result.data(), alpha, n);
    int wrong = 0;
    for (int i = 0; i < n; i++)
        wrong += !(std::fabs(result[i] - alpha * input[i]) < 1e-12);
    printf("%s\n", wrong ? "FAILED" : "PASSED");
    return wrong ? 1 : 0;
}
