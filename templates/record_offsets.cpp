// Finds where each record of a file starts, from the lengths of the records.
#include <hip/hip_runtime.h>

const int BLOCK = 256;

// Every thread of the block must call this. Each gets the sum of the values up to its own.
__device__ int block_scan(int value) {
    __shared__ int sums[BLOCK];
    int t = threadIdx.x;
    for (int reach = 1; reach < BLOCK; reach *= 2) {
        sums[t] = value;
        __syncthreads();
        if (t >= reach)
            value += sums[t - reach];
        __syncthreads();
    }
    return value;
}

// TODO 1: a kernel that scans each block's part, exclusively, and stores the block's total.

// TODO 2: a kernel that adds to each element the sum of all the blocks before its own.

// Replaces n ints in device memory by their exclusive scan.
void exclusive_scan(int *d_data, int n) {
    int blocks = (n + BLOCK - 1) / BLOCK;
    // TODO 3: the three steps. There may be more than BLOCK totals.
}

void record_offsets(const int *lengths, int *offsets, int n) {
    int *d_offsets;
    hipMalloc(&d_offsets, n * sizeof(int));
    hipMemcpy(d_offsets, lengths, n * sizeof(int), hipMemcpyHostToDevice);
    exclusive_scan(d_offsets, n);
    hipMemcpy(offsets, d_offsets, n * sizeof(int), hipMemcpyDeviceToHost);
    hipFree(d_offsets);
}

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <cstdio>
#include <vector>

int main() {
    const int n = 70001;
    std::vector<int> lengths(n), offsets(n);
    for (int i = 0; i < n; i++)
        lengths[i] = i % 19 + 1;
    record_offsets(lengths.data(), offsets.data(), n);
    int wrong = offsets[0] != 0;
    for (int i = 1; i < n; i++)
        wrong += offsets[i] != offsets[i - 1] + lengths[i - 1];
    printf("%s\n", wrong ? "FAILED" : "PASSED");
    return wrong ? 1 : 0;
}
