// Corrects a camera frame: takes off the dark level, applies the gain, and clips at 0.
#include <hip/hip_runtime.h>

// TODO: do the work of these three kernels in one.
__global__ void subtract(const float *raw, const float *dark, float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = raw[i] - dark[i];
}

__global__ void amplify(float *out, float gain, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] *= gain;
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
    subtract<<<blocks, 256>>>(d_raw, d_dark, d_out, n);
    amplify<<<blocks, 256>>>(d_out, gain, n);
    clip<<<blocks, 256>>>(d_out, n);

    hipMemcpy(out, d_out, n * sizeof(float), hipMemcpyDeviceToHost);
    hipFree(d_raw);
    hipFree(d_dark);
    hipFree(d_out);
}

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <algorithm>
#include <cstdio>
#include <vector>

int main() {
    const int n = 10007;
    std::vector<float> raw(n), dark(n, 3), out(n);
    for (int i = 0; i < n; i++)
        raw[i] = i % 10;
    correct_frame(raw.data(), dark.data(), 2, out.data(), n);
    int wrong = 0;
    for (int i = 0; i < n; i++)
        wrong += out[i] != std::max(0, 2 * (i % 10 - 3));
    printf("%s\n", wrong ? "FAILED" : "PASSED");
    return wrong ? 1 : 0;
}
