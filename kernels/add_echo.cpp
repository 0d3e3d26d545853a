// Adds three fading echoes to a sound, each `delay` samples after the last.
#include <hip/hip_runtime.h>

const int BLOCK = 256;

__global__ void echo(const float *dry, float *wet, int n, int delay) {
    // The block's own samples, after the 3 * delay that come before them.
    extern __shared__ float window[];
    int halo = 3 * delay, first = blockIdx.x * BLOCK;
    for (int k = threadIdx.x; k < halo + BLOCK; k += BLOCK) {
        int from = first - halo + k;
        window[k] = from >= 0 && from < n ? dry[from] : 0;
    }
    __syncthreads();

    int i = first + threadIdx.x, at = halo + threadIdx.x;
    if (i < n)
        wet[i] = window[at] + window[at - delay] / 2 + window[at - 2 * delay] / 4 +
                 window[at - 3 * delay] / 8;
}

// delay is from 1 to 3000.
void add_echo(const float *dry, float *wet, int n, int delay) {
    float *d_dry;
    hipMalloc(&d_dry, n * sizeof(float));
    hipMemcpy(d_dry, dry, n * sizeof(float), hipMemcpyHostToDevice);
    float *d_wet;
    hipMalloc(&d_wet, n * sizeof(float));

    int blocks = (n + BLOCK - 1) / BLOCK;
    size_t window_bytes = (BLOCK + 3 * delay) * sizeof(float);
    echo<<<blocks, BLOCK, window_bytes>>>(d_dry, d_wet, n, delay);

    hipMemcpy(wet, d_wet, n * sizeof(float), hipMemcpyDeviceToHost);
    hipFree(d_dry);
    hipFree(d_wet);
}
