// Converts temperatures from Fahrenheit to Celsius, on the first GPU.
#include <cstdio>
#include <cstdlib>
#include <hip/hip_runtime.h>

#define CHECK(call)                                                                         \
    do {                                                                                    \
        hipError_t status_ = (call);                                                        \
        if (status_ != hipSuccess) {                                                        \
            fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, hipGetErrorString(status_)); \
            exit(1);                                                                        \
        }                                                                                   \
    } while (0)

__global__ void convert(float *degrees, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        degrees[i] = (degrees[i] - 32) / 1.8f;
}

// TODO: find and mend the two mistakes.
void to_celsius(float *degrees, int n) {
    size_t bytes = n * sizeof(float);
    int threads = 256;
    int blocks = (n + threads - 1) / threads;
    float *d_degrees;
    hipSetDevice(1);
    hipMalloc(&d_degrees, bytes);
    hipMemcpy(d_degrees, degrees, bytes, hipMemcpyHostToDevice);
    convert<<<threads, blocks>>>(d_degrees, n);
    hipMemcpy(degrees, d_degrees, bytes, hipMemcpyDeviceToHost);
    hipFree(d_degrees);
}

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <cmath>
#include <vector>

int main() {
    const int n = 525600;
    std::vector<float> degrees(n, 212);
    to_celsius(degrees.data(), n);
    int wrong = 0;
    for (float value : degrees)
        wrong += !(std::fabs(value - 100) < 1e-3);
    printf("%s\n", wrong ? "FAILED" : "PASSED");
    return wrong ? 1 : 0;
}
