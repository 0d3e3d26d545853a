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

__global__ void scan_from(int *data, int n, int *sums, bool only_totals) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int value = i < n ? data[i] : 0, through = block_scan(value);
    if (only_totals && threadIdx.x == BLOCK - 1)
        sums[blockIdx.x] = through;
    if (!only_totals && i < n)
        data[i] = sums[blockIdx.x] + through - value;
}

// Replaces n ints in device memory by their exclusive scan.
void exclusive_scan(int *d_data, int n) {
    int blocks = (n + BLOCK - 1) / BLOCK;
    int *sums = new int[blocks];
    int *d_sums;
    hipMalloc(&d_sums, blocks * sizeof(int));
    scan_from<<<blocks, BLOCK>>>(d_data, n, d_sums, true);
    hipMemcpy(sums, d_sums, blocks * sizeof(int), hipMemcpyDeviceToHost);
    for (int b = 0, before = 0; b < blocks; b++) {
        int total = sums[b];
        sums[b] = before;
        before += total;
    }
    hipMemcpy(d_sums, sums, blocks * sizeof(int), hipMemcpyHostToDevice);
    scan_from<<<blocks, BLOCK>>>(d_data, n, d_sums, false);
    hipFree(d_sums);
    delete[] sums;
}

void record_offsets(const int *lengths, int *offsets, int n) {
    int *d_offsets;
    hipMalloc(&d_offsets, n * sizeof(int));
    hipMemcpy(d_offsets, lengths, n * sizeof(int), hipMemcpyHostToDevice);
    exclusive_scan(d_offsets, n);
    hipMemcpy(offsets, d_offsets, n * sizeof(int), hipMemcpyDeviceToHost);
    hipFree(d_offsets);
}
