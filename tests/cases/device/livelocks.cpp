// Blocks that poll and never end. ROUND goes out of bounds once a thread has gone round 16,384 times,
// which is well within its block's budget. It takes no branch, which would look like a search.
#include "frame.h"

enum { BLOCK = 128, BLOCKS = 500 };
#define I (blockIdx.x * BLOCK + threadIdx.x)
#define ROUND x[I + (++rounds >> 14) * BLOCKS * BLOCK] = 1

__global__ void beats(volatile int *flag, int *x, int rounds) {
    while (!*flag) ROUND; // <- beats
}

__global__ void writes_what_it_polls(volatile int *flag, int *x, int rounds) {
    while (flag[I] >= 0) flag[I] = flag[I] ^ 1, ROUND; // <- writes_what_it_polls
}

#define UNDER_LOCK(lock) if (!atomicCAS(lock, 0, 1)) __threadfence(), atomicExch(lock, 0)
__global__ void takes_a_lock(int *lock, int *x, int rounds) { while (threadIdx.x == 0) UNDER_LOCK(lock); else ROUND; } // <- takes_a_lock

__global__ void computes(volatile int *flag, int *x, int rounds) {
    __shared__ float ring[BLOCK][4];
    while (!*flag) ring[threadIdx.x][rounds % 4] = sqrtf(rounds), ROUND; // <- computes
}

__global__ void sums_floats(volatile int *flag, int *x, int rounds) {
    while (!*flag) atomicAdd((float *)flag + 1, threadIdx.x % 2 - 0.5f), ROUND; // <- sums_floats
}

// Its count decides a branch, as a search's would. It runs into the trap long before its own budget ends.
__global__ void backs_off(volatile int *flag, int *x, int rounds) { while (!*flag) if (++rounds == 10000) __builtin_trap(); else if (rounds % 16 == 0) __builtin_amdgcn_s_sleep(1); } // <- backs_off

// It cannot be told from a search that will end, so it does use up a budget.
__global__ void seeks_in_vain(volatile int *flag, int *x, int rounds) {
    for (unsigned key = rounds; !*flag; key += 2) if (key == 7) x[0] = 1; // <- seeks_in_vain
}

#define ENDLESS(kernel, blocks)                                                \
    CASE(kernel) {                                                             \
        Buffer<int> flag(blocks * BLOCK, zero), x(blocks * BLOCK, zero);       \
        kernel<<<blocks, BLOCK>>>(flag.p, x.p, 0);                             \
        return !hipDeviceSynchronize();                                        \
    }

ENDLESS(beats, BLOCKS)
ENDLESS(writes_what_it_polls, BLOCKS)
ENDLESS(takes_a_lock, BLOCKS)
ENDLESS(computes, BLOCKS)
ENDLESS(sums_floats, BLOCKS)
ENDLESS(backs_off, BLOCKS)
ENDLESS(seeks_in_vain, 2)
