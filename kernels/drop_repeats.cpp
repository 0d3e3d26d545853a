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

__device__ bool is_kept(const int *x, int i) {
    return i == 0 || x[i] != x[i - 1];
}

// There is one more flag than there are elements. Scanned, it becomes the count.
__global__ void flag(const int *x, int n, int *flags) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i <= n)
        flags[i] = i < n && is_kept(x, i);
}

__global__ void scatter(const int *x, int n, const int *places, int *kept) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && is_kept(x, i))
        kept[places[i]] = x[i];
}

// x and kept are on the host, and kept has room for n. Returns how many elements were kept.
int drop_repeats(const int *x, int n, int *kept) {
    int *d_x;
    hipMalloc(&d_x, n * sizeof(int));
    hipMemcpy(d_x, x, n * sizeof(int), hipMemcpyHostToDevice);
    int *d_places;
    hipMalloc(&d_places, (n + 1) * sizeof(int));
    int *d_kept;
    hipMalloc(&d_kept, n * sizeof(int));

    int blocks = n / BLOCK + 1;
    flag<<<blocks, BLOCK>>>(d_x, n, d_places);
    exclusive_scan(d_places, n + 1);
    scatter<<<blocks, BLOCK>>>(d_x, n, d_places, d_kept);

    int count;
    hipMemcpy(&count, d_places + n, sizeof(int), hipMemcpyDeviceToHost);
    hipMemcpy(kept, d_kept, count * sizeof(int), hipMemcpyDeviceToHost);
    hipFree(d_x);
    hipFree(d_places);
    hipFree(d_kept);
    return count;
}
