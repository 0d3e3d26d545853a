// Each thread walks a tile of its own in order, and only the indices move.
#include <hip/hip_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <initializer_list>
#include <utility>

#define CHECK(call)                                                                 \
    do {                                                                            \
        hipError_t status_ = (call);                                                \
        if (status_ != hipSuccess) {                                                \
            fprintf(stderr, "line %d: %s\n", __LINE__, hipGetErrorString(status_)); \
            exit(1);                                                                \
        }                                                                           \
    } while (0)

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
    CHECK(hipMalloc(&d_totals, parts * sizeof(int)));
    scan_each_block<<<parts, BLOCK>>>(d_data, count, d_totals);
    CHECK(hipGetLastError());
    if (parts > 1) {
        exclusive_scan(d_totals, parts);
        add_earlier_blocks<<<parts, BLOCK>>>(d_data, count, d_totals);
        CHECK(hipGetLastError());
    }
    CHECK(hipFree(d_totals));
}

const int TILE = 32;

// With no `to`, it counts. Otherwise the table holds places, and it moves the indices there.
__global__ void walk(const int *keys, const int *from, int *to, int n, int shift, int *table,
                     int tiles) {
    __shared__ int next[16][64];
    int t = threadIdx.x, tile = blockIdx.x * 64 + t;
    if (tile >= tiles)
        return;
    for (int d = 0; d < 16; d++)
        next[d][t] = to ? table[d * tiles + tile] : 0;
    for (int i = tile * TILE; i < n && i < (tile + 1) * TILE; i++) {
        int index = shift ? from[i] : i;
        int place = next[keys[index] >> shift & 15][t]++;
        if (to)
            to[place] = index;
    }
    for (int d = 0; d < 16 && !to; d++)
        table[d * tiles + tile] = next[d][t];
}

int *to_device(const int *values, int count) {
    int *d_values;
    CHECK(hipMalloc(&d_values, count * sizeof(int)));
    CHECK(hipMemcpy(d_values, values, count * sizeof(int), hipMemcpyHostToDevice));
    return d_values;
}

int *device_ints(int count) {
    int *d_values;
    CHECK(hipMalloc(&d_values, count * sizeof(int)));
    return d_values;
}

// keys and order are on the host. Each key is from 0 to 65535.
// order[k] becomes the index of the key that is k-th in rising order.
void radix_order(const int *keys, int *order, int n) {
    int tiles = (n + TILE - 1) / TILE, blocks = (tiles + 63) / 64;
    int *d_keys = to_device(keys, n), *a = device_ints(n), *b = device_ints(n);
    int *table = device_ints(16 * tiles);
    for (int shift = 0; shift < 16; shift += 4) {
        walk<<<blocks, 64>>>(d_keys, a, nullptr, n, shift, table, tiles);
        exclusive_scan(table, 16 * tiles);
        walk<<<blocks, 64>>>(d_keys, a, b, n, shift, table, tiles);
        CHECK(hipGetLastError());
        std::swap(a, b);
    }
    CHECK(hipMemcpy(order, a, n * sizeof(int), hipMemcpyDeviceToHost));
    for (int *buffer : {d_keys, a, b, table})
        CHECK(hipFree(buffer));
}
