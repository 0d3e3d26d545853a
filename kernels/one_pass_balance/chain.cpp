// A plain chain with volatile flags, and two payments for each thread.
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

// board[0] is the counter. Tile k has its flag in board[1 + 2 * k], and its sum after that.
__global__ void scan(const int *in, int *out, int *board, int n) {
    __shared__ int tile, base;
    if (threadIdx.x == 0)
        tile = atomicAdd(board, 1);
    __syncthreads();
    int i = 2 * (tile * BLOCK + threadIdx.x);
    int a = i < n ? in[i] : 0, b = i + 1 < n ? in[i + 1] : 0;
    int sum = block_scan(a + b);
    if (threadIdx.x == BLOCK - 1) {
        int *mine = board + 1 + 2 * tile;
        base = 0;
        if (tile > 0) {
            while (*(volatile int *)&mine[-2] == 0)
                continue;
            __threadfence();
            base = mine[-1];
        }
        mine[1] = base + sum;
        __threadfence();
        *(volatile int *)&mine[0] = 1;
    }
    __syncthreads();
    if (i < n)
        out[i] = base + sum - b;
    if (i + 1 < n)
        out[i + 1] = base + sum;
}

void one_pass_balance(const int *payments, int *balances, int n) {
    int tiles = (n + 2 * BLOCK - 1) / (2 * BLOCK), *d_in, *d_out, *d_board;
    CHECK(hipMalloc(&d_in, n * sizeof(int)));
    CHECK(hipMalloc(&d_out, n * sizeof(int)));
    CHECK(hipMalloc(&d_board, (1 + 2 * tiles) * sizeof(int)));
    CHECK(hipMemset(d_board, 0, (1 + 2 * tiles) * sizeof(int)));
    CHECK(hipMemcpy(d_in, payments, n * sizeof(int), hipMemcpyHostToDevice));
    scan<<<tiles, BLOCK>>>(d_in, d_out, d_board, n);
    CHECK(hipMemcpy(balances, d_out, n * sizeof(int), hipMemcpyDeviceToHost));
    CHECK(hipFree(d_in));
    CHECK(hipFree(d_out));
    CHECK(hipFree(d_board));
}
