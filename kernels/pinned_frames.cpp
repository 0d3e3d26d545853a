// Softens the loud samples of a recording, a frame at a time.
#include <cmath>
#include <cstdlib>
#include <hip/hip_runtime.h>

__global__ void limit(float *samples, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        samples[i] /= 1 + fabsf(samples[i]);
}

void soften(const short *in, short *out, int frames, int n) {
    size_t bytes = n * sizeof(float);
    float *d_samples;
    hipMalloc(&d_samples, bytes);
    float *buffer;
    hipHostMalloc(&buffer, bytes);

    for (int frame = 0; frame < frames; frame++) {
        for (int i = 0; i < n; i++)
            buffer[i] = in[frame * n + i] / 32768.0f;
        hipMemcpy(d_samples, buffer, bytes, hipMemcpyHostToDevice);
        limit<<<(n + 255) / 256, 256>>>(d_samples, n);
        hipMemcpy(buffer, d_samples, bytes, hipMemcpyDeviceToHost);
        for (int i = 0; i < n; i++)
            out[frame * n + i] = lrintf(buffer[i] * 32768);
    }

    hipHostFree(buffer);
    hipFree(d_samples);
}
