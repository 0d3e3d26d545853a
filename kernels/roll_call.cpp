// Launches a block of one wavefront for each compute unit of whatever GPU is present.
#include <hip/hip_runtime.h>

__global__ void answer(int *blocks_seen) {
    blocks_seen[blockIdx.x * blockDim.x + threadIdx.x] = blockIdx.x;
}

int roll_call(int *blocks_seen, int room) {
    int device;
    hipGetDevice(&device);
    hipDeviceProp_t p;
    hipGetDeviceProperties(&p, device);
    int blocks = p.multiProcessorCount;
    int threads = p.warpSize;

    int count = blocks * threads;
    if (count > room)
        return -1;
    int *d_seen;
    hipMalloc(&d_seen, count * sizeof(int));
    answer<<<blocks, threads>>>(d_seen);
    hipMemcpy(blocks_seen, d_seen, count * sizeof(int), hipMemcpyDeviceToHost);
    hipFree(d_seen);
    return count;
}
