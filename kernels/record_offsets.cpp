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

__global__ void scan_blocks(int *data, int n, int *totals) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int value = i < n ? data[i] : 0;
    int through = block_scan(value);
    if (i < n)
        data[i] = through - value;
    if (threadIdx.x == BLOCK - 1)
        totals[blockIdx.x] = through;
}

__global__ void add_bases(int *data, int n, const int *bases) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        data[i] += bases[blockIdx.x];
}

// Replaces n ints in device memory by their exclusive scan.
void exclusive_scan(int *d_data, int n) {
    int blocks = (n + BLOCK - 1) / BLOCK;
    int *d_totals;
    hipMalloc(&d_totals, blocks * sizeof(int));
    scan_blocks<<<blocks, BLOCK>>>(d_data, n, d_totals);
    if (blocks > 1) {
        exclusive_scan(d_totals, blocks);
        add_bases<<<blocks, BLOCK>>>(d_data, n, d_totals);
    }
    hipFree(d_totals);
}

void record_offsets(const int *lengths, int *offsets, int n) {
    int *d_offsets;
    hipMalloc(&d_offsets, n * sizeof(int));
    hipMemcpy(d_offsets, lengths, n * sizeof(int), hipMemcpyHostToDevice);
    exclusive_scan(d_offsets, n);
    hipMemcpy(offsets, d_offsets, n * sizeof(int), hipMemcpyDeviceToHost);
    hipFree(d_offsets);
}
