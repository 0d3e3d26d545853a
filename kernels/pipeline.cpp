// Rounds off the peaks of a signal, in place.
#include <hip/hip_runtime.h>

__global__ void squash(float *x, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        x[i] = x[i] / (1 + fabsf(x[i]));
}

void soften(float *x, int n) {
    const int chunks = 4;
    size_t bytes = n * sizeof(float);
    float *d_x;
    hipMalloc(&d_x, bytes);
    hipHostRegister(x, bytes, hipHostRegisterDefault);
    hipStream_t streams[chunks];
    for (int c = 0; c < chunks; c++)
        hipStreamCreate(&streams[c]);

    int size = (n + chunks - 1) / chunks;
    for (int first = 0; first < n; first += size) {
        int count = n - first < size ? n - first : size;
        size_t part = count * sizeof(float);
        hipStream_t s = streams[first / size];
        hipMemcpyAsync(d_x + first, x + first, part, hipMemcpyHostToDevice, s);
        squash<<<(count + 255) / 256, 256, 0, s>>>(d_x + first, count);
        hipMemcpyAsync(x + first, d_x + first, part, hipMemcpyDeviceToHost, s);
    }

    for (int c = 0; c < chunks; c++) {
        hipStreamSynchronize(streams[c]);
        hipStreamDestroy(streams[c]);
    }
    hipHostUnregister(x);
    hipFree(d_x);
}
