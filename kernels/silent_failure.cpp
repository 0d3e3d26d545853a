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

void to_celsius(float *degrees, int n) {
    size_t bytes = n * sizeof(float);
    int threads = 256;
    int blocks = (n + threads - 1) / threads;
    float *d_degrees;
    CHECK(hipSetDevice(0));
    CHECK(hipMalloc(&d_degrees, bytes));
    CHECK(hipMemcpy(d_degrees, degrees, bytes, hipMemcpyHostToDevice));
    convert<<<blocks, threads>>>(d_degrees, n);
    CHECK(hipGetLastError());
    CHECK(hipMemcpy(degrees, d_degrees, bytes, hipMemcpyDeviceToHost));
    CHECK(hipFree(d_degrees));
}
