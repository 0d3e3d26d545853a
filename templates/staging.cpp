// Counts the values above a limit, feeding them to the GPU through two staging buffers.
// TODO: there are two mistakes in it. Let the findings lead you to them.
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
        memcpy(staging[turn], values + first, bytes);
        hipMemcpyAsync(d_chunk[turn], staging[turn], bytes, hipMemcpyHostToDevice, streams[turn]);
        tally<<<(size + 255) / 256, 256, 0, streams[turn]>>>(d_chunk[turn], size, limit, d_count);
    }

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

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <cstdio>
#include <vector>

int main() {
    const int n = 100003;
    std::vector<int> values(n);
    for (int i = 0; i < n; i++)
        values[i] = i;
    int wrong = count_above(values.data(), n, 30000) != n - 30001;
    printf("Luck can get this count right. A check also tests the order.\n");
    printf("%s\n", wrong ? "FAILED" : "PASSED");
    return wrong ? 1 : 0;
}
