// Replaces each value by its difference from the one before, and reports any failure.
#include <hip/hip_runtime.h>

#define TRY(call)                    \
    do {                             \
        hipError_t status_ = (call); \
        if (status_ != hipSuccess)   \
            return status_;          \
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
    TRY(hipSetDevice(device));
    TRY(hipMalloc(&d_in, bytes));
    TRY(hipMalloc(&d_work, workspace_bytes));
    TRY(hipMemcpy(d_in, values, bytes, hipMemcpyHostToDevice));
    subtract<<<(n + 255) / 256, 256>>>(d_in, d_work, n);
    TRY(hipGetLastError());
    TRY(hipMemcpy(values, d_work, bytes, hipMemcpyDeviceToHost));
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
