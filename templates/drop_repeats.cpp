// Shortens every run of equal neighbours to one element, and keeps the order.
#include <hip/hip_runtime.h>

const int BLOCK = 256;

__global__ void scan_each_block(int *data, int n, int *totals) {
    __shared__ int sums[BLOCK];
    int t = threadIdx.x, i = blockIdx.x * BLOCK + t;
    int own = i < n ? data[i] : 0, sum = own;
    for (int reach = 1; reach < BLOCK; reach *= 2) {
        sums[t] = sum;
        __syncthreads();
        sum += t >= reach ? sums[t - reach] : 0;
        __syncthreads();
    }
    if (i < n)
        data[i] = sum - own;
    if (t == BLOCK - 1)
        totals[blockIdx.x] = sum;
}

__global__ void add_earlier_blocks(int *data, int n, const int *before) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i < n)
        data[i] += before[blockIdx.x];
}

// Replaces count ints in device memory by their exclusive scan.
void exclusive_scan(int *d_data, int count) {
    int parts = (count + BLOCK - 1) / BLOCK;
    int *d_totals;
    hipMalloc(&d_totals, parts * sizeof(int));
    scan_each_block<<<parts, BLOCK>>>(d_data, count, d_totals);
    if (parts > 1) {
        exclusive_scan(d_totals, parts);
        add_earlier_blocks<<<parts, BLOCK>>>(d_data, count, d_totals);
    }
    hipFree(d_totals);
}

// TODO: your kernels.

// x and kept are on the host, and kept has room for n. Returns how many elements were kept.
int drop_repeats(const int *x, int n, int *kept) {
    // TODO: flag, scan, scatter.
    return 0;
}

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <cstdio>
#include <vector>

int main() {
    const int n = 1000;
    std::vector<int> x(n), kept(n);
    for (int i = 0; i < n; i++)
        x[i] = i / 3;
    int wrong = drop_repeats(x.data(), n, kept.data()) != 334;
    for (int i = 0; i < 334; i++)
        wrong += kept[i] != i;
    printf("%s\n", wrong ? "FAILED" : "PASSED");
    return wrong ? 1 : 0;
}
