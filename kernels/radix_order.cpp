// Finds the order that sorts 16-bit keys, and keeps equal keys as they came.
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

const int BITS = 4, DIGITS = 1 << BITS;

// The lanes that hold a key with this lane's digit. Every lane must call it.
__device__ unsigned long long peers_of(int digit, bool has_key) {
    unsigned long long peers = __ballot(has_key);
    for (int bit = 0; bit < BITS; bit++) {
        bool set = (digit >> bit) & 1;
        unsigned long long votes = __ballot(set);
        peers &= set ? votes : ~votes;
    }
    return peers;
}

__device__ int rank_among(unsigned long long peers) {
    return __popcll(peers & ((1ull << threadIdx.x % warpSize) - 1));
}

// A tile is the keys of one wavefront.
__device__ int cell_of(int digit, int i, int tiles) {
    return digit * tiles + i / warpSize;
}

__global__ void count_digits(const int *keys, int n, int shift, int *table, int tiles) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int digit = i < n ? (keys[i] >> shift) % DIGITS : 0;
    unsigned long long peers = peers_of(digit, i < n);
    if (i < n && rank_among(peers) == 0)
        table[cell_of(digit, i, tiles)] = __popcll(peers);
}

__global__ void scatter(const int *keys, const int *order, int n, int shift, const int *table,
                        int tiles, int *new_keys, int *new_order) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int key = i < n ? keys[i] : 0, digit = (key >> shift) % DIGITS;
    int rank = rank_among(peers_of(digit, i < n));
    if (i < n) {
        int place = table[cell_of(digit, i, tiles)] + rank;
        new_keys[place] = key;
        new_order[place] = shift == 0 ? i : order[i];
    }
}

int *device_ints(int count) {
    int *d_values;
    CHECK(hipMalloc(&d_values, count * sizeof(int)));
    return d_values;
}

// keys and order are on the host. Each key is from 0 to 65535.
// order[k] becomes the index of the key that is k-th in rising order.
void radix_order(const int *keys, int *order, int n) {
    int lanes;
    CHECK(hipDeviceGetAttribute(&lanes, hipDeviceAttributeWarpSize, 0));
    int tiles = (n + lanes - 1) / lanes, blocks = (n + BLOCK - 1) / BLOCK;
    int *d_keys = device_ints(n), *d_new_keys = device_ints(n);
    int *d_order = device_ints(n), *d_new_order = device_ints(n);
    int *d_table = device_ints(DIGITS * tiles);
    CHECK(hipMemcpy(d_keys, keys, n * sizeof(int), hipMemcpyHostToDevice));

    for (int shift = 0; shift < 16; shift += BITS) {
        CHECK(hipMemset(d_table, 0, DIGITS * tiles * sizeof(int)));
        count_digits<<<blocks, BLOCK>>>(d_keys, n, shift, d_table, tiles);
        CHECK(hipGetLastError());
        exclusive_scan(d_table, DIGITS * tiles);
        scatter<<<blocks, BLOCK>>>(d_keys, d_order, n, shift, d_table, tiles, d_new_keys,
                                   d_new_order);
        CHECK(hipGetLastError());
        std::swap(d_keys, d_new_keys);
        std::swap(d_order, d_new_order);
    }

    CHECK(hipMemcpy(order, d_order, n * sizeof(int), hipMemcpyDeviceToHost));
    for (int *buffer : {d_keys, d_new_keys, d_order, d_new_order, d_table})
        CHECK(hipFree(buffer));
}
