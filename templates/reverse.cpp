// Reverses an array. TODO: there are two mistakes in it. Let the findings lead you to them.
#include <hip/hip_runtime.h>

__global__ void mirror(const int *input, int *output, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        output[i] = input[n - i];
}

void reverse(const int *input, int *output, int n) {
    size_t bytes = n * sizeof(int);
    int *d_input, *d_output;
    hipMalloc(&d_input, bytes);
    hipMalloc(&d_output, bytes);
    hipMemcpy(d_input, input, n, hipMemcpyHostToDevice);
    mirror<<<(n + 255) / 256, 256>>>(d_input, d_output, n);
    hipMemcpy(output, d_output, bytes, hipMemcpyDeviceToHost);
    hipFree(d_input);
    hipFree(d_output);
}

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <cmath>
#include <cstdio>
#include <vector>

int main() {
    const int n = 1000;
    std::vector<int> input(n), output(n);
    for (int i = 0; i < n; i++)
        input[i] = 7 * i + 1;
    reverse(input.data(), output.data(), n);
    int wrong = 0;
    for (int i = 0; i < n; i++)
        wrong += output[i] != input[input.size() - 1 - i];
    printf("%s\n", wrong ? "FAILED" : "PASSED");
    return wrong ? 1 : 0;
}
