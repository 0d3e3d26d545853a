// Launches a block of one wavefront for each compute unit of whatever GPU is present.
#include <hip/hip_runtime.h>

__global__ void answer(int *blocks_seen) {
    blocks_seen[blockIdx.x * blockDim.x + threadIdx.x] = blockIdx.x;
}

int roll_call(int *blocks_seen, int room) {
    // TODO 1: get the properties of the device that is in use.

    // TODO 2: take these two numbers from them.
    int blocks = 1;
    int threads = 1;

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

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <cstdio>
#include <vector>

int main() {
    std::vector<int> seen(40000);
    int count = roll_call(seen.data(), 40000);
    int blocks = count > 0 ? seen[count - 1] + 1 : 0;
    printf("%d threads in %d blocks\n", count, blocks);
    int wrong = blocks < 2 || (count != 32 * blocks && count != 64 * blocks);
    printf("%s\n", wrong ? "FAILED" : "PASSED");
    return wrong ? 1 : 0;
}
