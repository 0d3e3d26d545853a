// Plays each frame of 256 samples backwards. The last frame may be shorter.
// TODO: someone ported this by hand, and made three mistakes. Let the findings lead you to them.
#include <hip/hip_runtime.h>

const int FRAME = 256;

template <typename Sample> __global__ void flip(Sample *samples, int n) {
    extern __shared__ float frame[];
    int first = blockIdx.x * FRAME, t = threadIdx.x;
    int length = min(FRAME, n - first);
    if (t < length)
        frame[t] = samples[first + t];
    __syncthreads();
    if (t < length)
        samples[first + t] = frame[length - 1 - t];
}

void flip_frames(float *samples, int n) {
    size_t bytes = n * sizeof(float);
    float *d_samples;
    hipMalloc(&d_samples, bytes);
    hipStream_t stream;
    hipStreamCreateWithFlags(&stream, hipStreamNonBlocking);
    hipMemcpyAsync(d_samples, samples, bytes, hipMemcpyHostToDevice, stream);

    int frames = (n + FRAME - 1) / FRAME;
    hipLaunchKernelGGL(flip<float>, dim3(FRAME), dim3(frames), 0, 0, d_samples, n);

    hipMemcpyAsync(samples, d_samples, bytes, hipMemcpyDeviceToHost, stream);
    hipStreamSynchronize(stream);
    hipStreamDestroy(stream);
    hipFree(d_samples);
}

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <cstdio>
#include <vector>

int main() {
    const int n = 3 * FRAME;
    std::vector<float> samples(n);
    for (int i = 0; i < n; i++)
        samples[i] = i;
    flip_frames(samples.data(), n);
    int wrong = 0;
    for (int i = 0; i < n; i++)
        wrong += samples[i] != i / FRAME * FRAME + FRAME - 1 - i % FRAME;
    printf("%s\n", wrong ? "FAILED" : "PASSED");
    return wrong ? 1 : 0;
}
