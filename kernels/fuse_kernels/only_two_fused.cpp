// Corrects a camera frame: takes off the dark level, applies the gain, and clips at 0.
#include <hip/hip_runtime.h>

__global__ void scale_difference(const float *raw, const float *dark, float gain, float *out,
                                 int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = gain * (raw[i] - dark[i]);
}

__global__ void clip(float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = fmaxf(out[i], 0.0f);
}

void correct_frame(const float *raw, const float *dark, float gain, float *out, int n) {
    float *d_raw;
    hipMalloc(&d_raw, n * sizeof(float));
    hipMemcpy(d_raw, raw, n * sizeof(float), hipMemcpyHostToDevice);
    float *d_dark;
    hipMalloc(&d_dark, n * sizeof(float));
    hipMemcpy(d_dark, dark, n * sizeof(float), hipMemcpyHostToDevice);
    float *d_out;
    hipMalloc(&d_out, n * sizeof(float));

    int blocks = (n + 255) / 256;
    scale_difference<<<blocks, 256>>>(d_raw, d_dark, gain, d_out, n);
    clip<<<blocks, 256>>>(d_out, n);

    hipMemcpy(out, d_out, n * sizeof(float), hipMemcpyDeviceToHost);
    hipFree(d_raw);
    hipFree(d_dark);
    hipFree(d_out);
}
