// Plays each frame of 256 samples backwards. The last frame may be shorter.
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
    size_t shared = FRAME * sizeof(float);
    // In CUDA: flip<float><<<frames, FRAME, shared, stream>>>(d_samples, n);
    hipLaunchKernelGGL(flip<float>, dim3(frames), dim3(FRAME), shared, stream, d_samples, n);

    hipMemcpyAsync(samples, d_samples, bytes, hipMemcpyDeviceToHost, stream);
    hipStreamSynchronize(stream);
    hipStreamDestroy(stream);
    hipFree(d_samples);
}
