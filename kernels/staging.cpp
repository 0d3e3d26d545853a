// Counts the values above a limit, feeding them to the GPU through two staging buffers.
#include <hip/hip_runtime.h>

#include <cstring>

const int CHUNK = 2048; // real ones hold megabytes

__global__ void tally(const int *values, int n, int limit, int *count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && values[i] > limit)
        atomicAdd(count, 1);
}

int count_above(const int *values, int n, int limit) {
    int count = 0, *d_count, *staging[2], *d_chunk[2];
    hipStream_t streams[2];
    for (int k = 0; k < 2; k++) {
        hipHostMalloc(&staging[k], CHUNK * sizeof(int));
        hipMalloc(&d_chunk[k], CHUNK * sizeof(int));
        hipStreamCreate(&streams[k]);
    }
    hipMalloc(&d_count, sizeof(int));
    hipMemcpy(d_count, &count, sizeof(int), hipMemcpyHostToDevice);

    for (int first = 0; first < n; first += CHUNK) {
        int turn = first / CHUNK % 2;
        int size = n - first < CHUNK ? n - first : CHUNK;
        size_t bytes = size * sizeof(int);
        hipStreamSynchronize(streams[turn]);
        memcpy(staging[turn], values + first, bytes);
        hipMemcpyAsync(d_chunk[turn], staging[turn], bytes, hipMemcpyHostToDevice, streams[turn]);
        tally<<<(size + 255) / 256, 256, 0, streams[turn]>>>(d_chunk[turn], size, limit, d_count);
    }

    hipStreamSynchronize(streams[1]);
    hipMemcpyAsync(&count, d_count, sizeof(int), hipMemcpyDeviceToHost, streams[0]);
    hipStreamSynchronize(streams[0]);

    hipFree(d_count);
    for (int k = 0; k < 2; k++) {
        hipHostFree(staging[k]);
        hipFree(d_chunk[k]);
        hipStreamDestroy(streams[k]);
    }
    return count;
}
