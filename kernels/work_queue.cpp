// Amplifies sound clips of very different lengths, with a persistent kernel.
#include <hip/hip_runtime.h>

__global__ void worker(float *samples, const int *start, const float *gain, int clips, int *next) {
    __shared__ int ticket;
    while (true) {
        if (threadIdx.x == 0)
            ticket = atomicAdd(next, 1);
        __syncthreads();
        int j = ticket;
        __syncthreads();
        if (j >= clips)
            return;
        for (int k = start[j] + threadIdx.x; k < start[j + 1]; k += blockDim.x)
            samples[k] *= gain[j];
    }
}

void amplify(float *samples, const int *start, const float *gain, int clips) {
    size_t bytes = start[clips] * sizeof(float);
    float *d_samples, *d_gain;
    int *d_start, *d_next;
    hipMalloc(&d_samples, bytes);
    hipMalloc(&d_start, (clips + 1) * sizeof(int));
    hipMalloc(&d_gain, clips * sizeof(float));
    hipMalloc(&d_next, sizeof(int));
    hipMemcpy(d_samples, samples, bytes, hipMemcpyHostToDevice);
    hipMemcpy(d_start, start, (clips + 1) * sizeof(int), hipMemcpyHostToDevice);
    hipMemcpy(d_gain, gain, clips * sizeof(float), hipMemcpyHostToDevice);

    hipMemset(d_next, 0, sizeof(int));
    worker<<<104, 256>>>(d_samples, d_start, d_gain, clips, d_next);

    hipMemcpy(samples, d_samples, bytes, hipMemcpyDeviceToHost);
    hipFree(d_samples);
    hipFree(d_start);
    hipFree(d_gain);
    hipFree(d_next);
}
