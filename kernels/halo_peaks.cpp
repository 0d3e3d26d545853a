// Finds the largest sample within four places of each, through a shared tile with a halo.
#include <hip/hip_runtime.h>

const int BLOCK = 256;
const int RADIUS = 4;

__device__ int sample(const int *in, int i, int n) {
    return i >= 0 && i < n ? in[i] : 0;
}

__global__ void loudest(const int *in, int *out, int n) {
    __shared__ int tile[BLOCK + 2 * RADIUS];
    int first = blockIdx.x * BLOCK;
    for (int k = threadIdx.x; k < BLOCK + 2 * RADIUS; k += BLOCK)
        tile[k] = sample(in, first - RADIUS + k, n);
    __syncthreads();

    int i = first + threadIdx.x;
    if (i < n) {
        int largest = 0;
        for (int k = 0; k <= 2 * RADIUS; k++)
            largest = max(largest, tile[threadIdx.x + k]);
        out[i] = largest;
    }
}

void loudest_nearby(const int *in, int *out, int n) {
    size_t bytes = n * sizeof(int);
    int *d_in, *d_out;
    hipMalloc(&d_in, bytes);
    hipMalloc(&d_out, bytes);
    hipMemcpy(d_in, in, bytes, hipMemcpyHostToDevice);
    loudest<<<(n + BLOCK - 1) / BLOCK, BLOCK>>>(d_in, d_out, n);
    hipMemcpy(out, d_out, bytes, hipMemcpyDeviceToHost);
    hipFree(d_in);
    hipFree(d_out);
}
