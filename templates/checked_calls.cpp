// Replaces each value by its difference from the one before, and reports any failure.
#include <hip/hip_runtime.h>

// TODO 1: make the call once and, if it fails, return its code.
#define TRY(call)     \
    do {              \
        (void)(call); \
    } while (0)

__global__ void subtract(const float *in, float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = i > 0 ? in[i] - in[i - 1] : in[i];
}

// d_in and d_work are references: setting them here sets the caller's pointers.
hipError_t steps(float *values, int n, int device, size_t workspace_bytes, float *&d_in,
                 float *&d_work) {
    size_t bytes = n * sizeof(float);
    // TODO 2: stop at the first of these calls that fails.
    hipSetDevice(device);
    hipMalloc(&d_in, bytes);
    hipMalloc(&d_work, workspace_bytes);
    hipMemcpy(d_in, values, bytes, hipMemcpyHostToDevice);
    subtract<<<(n + 255) / 256, 256>>>(d_in, d_work, n);
    // TODO 3: stop if the launch was refused.
    hipMemcpy(values, d_work, bytes, hipMemcpyDeviceToHost);
    return hipSuccess;
}

// Returns hipSuccess, which is 0, or the code of the first call that failed.
int differences(float *values, int n, int device, size_t workspace_bytes) {
    float *d_in = nullptr, *d_work = nullptr;
    hipError_t status = steps(values, n, device, workspace_bytes, d_in, d_work);
    hipFree(d_in);
    hipFree(d_work);
    return status;
}

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <cstdio>
#include <vector>

int main() {
    std::vector<float> values = {1, 4, 9};
    int wrong = differences(values.data(), 3, 0, 12) != hipSuccess;
    wrong += differences(values.data(), 3, 999, 12) != hipErrorInvalidDevice;
    wrong += values != std::vector<float>{1, 3, 5};
    printf("%s\n", wrong ? "FAILED" : "PASSED");
    return wrong ? 1 : 0;
}
