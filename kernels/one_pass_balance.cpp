// Finds an account's balance after each payment, in one pass over the payments.
#include <cstdio>
#include <cstdlib>
#include <hip/hip_runtime.h>

#define CHECK(call)                                                                 \
    do {                                                                            \
        hipError_t status_ = (call);                                                \
        if (status_ != hipSuccess) {                                                \
            fprintf(stderr, "line %d: %s\n", __LINE__, hipGetErrorString(status_)); \
            exit(1);                                                                \
        }                                                                           \
    } while (0)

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

enum { NOTHING, OWN_READY, THROUGH_READY };

// What a tile tells the later ones.
struct Notice {
    int state;
    int own;     // the sum of this tile
    int through; // the sum of all tiles up to and including this one
};

// For one thread of the block. Publishes the tile's sums, and returns the sum of the earlier tiles.
__device__ int look_back(Notice *notices, int tile, int own) {
    notices[tile].own = own;
    __threadfence();
    atomicExch(&notices[tile].state, OWN_READY);

    int before = 0;
    for (int other = tile - 1; other >= 0; other--) {
        int state = NOTHING;
        while (state == NOTHING)
            state = atomicAdd(&notices[other].state, 0);
        __threadfence(); // the state, before the sum that it announces
        if (state == THROUGH_READY) {
            before += notices[other].through;
            break;
        }
        before += notices[other].own;
    }

    notices[tile].through = before + own;
    __threadfence(); // the sum, before its announcement
    atomicExch(&notices[tile].state, THROUGH_READY);
    return before;
}

__global__ void scan(int *data, Notice *notices, int *next_tile, int n) {
    __shared__ int tile, base;
    if (threadIdx.x == 0)
        tile = atomicAdd(next_tile, 1);
    __syncthreads();
    int i = tile * BLOCK + threadIdx.x;
    int sum = block_scan(i < n ? data[i] : 0);
    if (threadIdx.x == BLOCK - 1)
        base = look_back(notices, tile, sum);
    __syncthreads();
    if (i < n)
        data[i] = base + sum;
}

void one_pass_balance(const int *payments, int *balances, int n) {
    int tiles = (n + BLOCK - 1) / BLOCK;
    int *d_data, *d_next_tile;
    Notice *d_notices;
    CHECK(hipMalloc(&d_data, n * sizeof(int)));
    CHECK(hipMalloc(&d_notices, tiles * sizeof(Notice)));
    CHECK(hipMalloc(&d_next_tile, sizeof(int)));
    CHECK(hipMemcpy(d_data, payments, n * sizeof(int), hipMemcpyHostToDevice));
    CHECK(hipMemset(d_notices, 0, tiles * sizeof(Notice)));
    CHECK(hipMemset(d_next_tile, 0, sizeof(int)));
    scan<<<tiles, BLOCK>>>(d_data, d_notices, d_next_tile, n);
    CHECK(hipGetLastError());
    CHECK(hipMemcpy(balances, d_data, n * sizeof(int), hipMemcpyDeviceToHost));
    CHECK(hipFree(d_data));
    CHECK(hipFree(d_notices));
    CHECK(hipFree(d_next_tile));
}
