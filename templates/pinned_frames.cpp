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

    for (int frame = 0; frame < frames; frame++) {
        // TODO: use one pinned buffer for all the frames.
        float *buffer = (float *)malloc(bytes);
        for (int i = 0; i < n; i++)
            buffer[i] = in[frame * n + i] / 32768.0f;
        hipMemcpy(d_samples, buffer, bytes, hipMemcpyHostToDevice);
        limit<<<(n + 255) / 256, 256>>>(d_samples, n);
        hipMemcpy(buffer, d_samples, bytes, hipMemcpyDeviceToHost);
        for (int i = 0; i < n; i++)
            out[frame * n + i] = lrintf(buffer[i] * 32768);
        free(buffer);
    }

    hipFree(d_samples);
}

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <cstdio>
#include <vector>

int main() {
    const int frames = 4, n = 300;
    std::vector<short> in(frames * n, 16384), out(frames * n);
    soften(in.data(), out.data(), frames, n);
    int wrong = 0;
    for (short sample : out)
        wrong += sample != 10923;
    printf("%s\n", wrong ? "FAILED" : "PASSED");
    return wrong ? 1 : 0;
}
