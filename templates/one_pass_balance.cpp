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

void one_pass_balance(const int *payments, int *balances, int n) {
    // Your code goes here, and your kernel above.
}
