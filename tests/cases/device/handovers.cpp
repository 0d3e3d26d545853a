// Threads that pass data to each other. Each kernel is right unless its `slip` is set. A comment with
// an arrow gives the case, the slip, the severity of the race, and some words of its advice.
#include "frame.h"
#include <hip/hip_cooperative_groups.h>
#include <cstdlib>
#define T threadIdx.x
#define B blockIdx.x
#define I (B * blockDim.x + T)
static int chosen_slip() { return getenv("SLIP") ? atoi(getenv("SLIP")) : 0; }
// `sync` holds flags and counters, and `y` data. Both start as zeros.
#define KERNEL(name) __global__ void name(int *sync, int *y, int slip)
#define RUN(kernel, blocks, threads, ...) \
    CASE(kernel) { \
        Buffer<int> sync(4096, zero), y(8192, zero); \
        int slip = chosen_slip(); \
        void *arguments[] = {&sync.p, &y.p, &slip}; \
        if (strstr(#kernel, "grid")) \
            hipLaunchCooperativeKernel((const void *)kernel, blocks, threads, arguments, 0, 0); \
        else \
            kernel<<<blocks, threads>>>(sync.p, y.p, slip); \
        return slip || (__VA_ARGS__); \
    }

__device__ void lock(int *cell) {
    while (atomicCAS(cell, 0, 1) != 0) continue;
    __threadfence();
}

KERNEL(locked) {
    if (T % 64) return;
    int *mutex = slip == 1 ? sync + B % 2 : sync;
    lock(mutex);
    if (slip == 2) __threadfence(), atomicExch(mutex, 0);
    *y += 1; // <- locked 1 error same flag or lock; locked 2 error order must be; locked 3 error needs __threadfence
    if (slip != 3) __threadfence();
    if (slip != 2) atomicExch(mutex, 0);
}
RUN(locked, 70, 128, y[0] == 140)

// It spins on a volatile read, and unlocks with a store. The data is volatile too.
KERNEL(stored_unlock) {
    volatile int *mutex = sync, *total = y;
    if (T) return;
    while (*mutex || atomicExch(sync, 1)) continue;
    __threadfence();
    if (slip) *mutex = 0;
    *total = *total + 1; // <- stored_unlock 1 error order must be
    __threadfence();
    if (!slip) *mutex = 0;
}
RUN(stored_unlock, 20, 64, y[0] == 20)

// The flag is tested at the top of its loop, in a function with a stack frame of its own.
__device__ int wait_for_total(int *sync, int *y, int block) {
    int state = 0;
    while (state == 0) state = *(volatile int *)&sync[block];
    __threadfence();
    return y[block];
}

KERNEL(chained_totals) {
    if (T) return;
    y[B] = 1 + (B ? wait_for_total(sync, y, B - 1) : 0);
    __threadfence();
    *(volatile int *)&sync[B] = 1;
}
RUN(chained_totals, 5, 64, y[4] == 5)

KERNEL(lock_for_each_bin) {
    if (T % 64) return;
    int bin = I / 64 % 3;
    lock(sync + bin);
    y[slip ? 0 : bin] += 1; // <- lock_for_each_bin 1 error same flag or lock
    __threadfence();
    atomicExch(sync + bin, 0);
}
RUN(lock_for_each_bin, 6, 256, y[2] == 8)

KERNEL(turns) {
    volatile int *turn = sync;
    if (T == 0) while (*turn != gridDim.x - 1 - B) continue;
    __threadfence();
    __syncthreads();
    y[T] += 1; // <- turns 1 error order must be
    __threadfence();
    if (!slip) __syncthreads();
    if (T == 0) *turn = gridDim.x - B;
}
RUN(turns, 6, 128, y[127] == 6)

KERNEL(ticket_lock) {
    volatile int *serving = sync + 1;
    if (T) return;
    int mine = atomicAdd(sync, 1);
    while (*serving + 1 != mine + 1) continue;
    __threadfence();
    *y += 1; // <- ticket_lock 1 error needs __threadfence
    if (!slip) __threadfence();
    *serving = *serving + 1; // <- ticket_lock 1 error needs __threadfence
}
RUN(ticket_lock, 9, 64, y[0] == 9)

KERNEL(polled_flag) {
    if (T) return;
    if (B == 0) while (!atomicAdd(sync, 0)) continue;
    if (B == 1 && !slip) __threadfence();
    if (B == 1) *(volatile int *)sync = 1; // <- polled_flag 1 warning fine for a flag
}
RUN(polled_flag, 2, 64, sync[0] == 1)

KERNEL(last_block) {
    __shared__ int ticket;
    y[1 + I] = 1;
    if (slip != 1) __threadfence();
    if (slip != 2) __syncthreads();
    if (T == 0) ticket = atomicAdd(sync, 1);
    __syncthreads();
    if (ticket != gridDim.x - 1) return;
    if (slip != 3) __threadfence();
    int sum = 0;
    for (int b = 0; b < gridDim.x; b++)
        sum += y[1 + b * 128 + T]; // <- last_block 1 error needs __threadfence; last_block 2 error order must be; last_block 3 warning Put __threadfence
    atomicAdd(y, sum);
    if (T == 127) sync[1] = *sync, *sync = 0;
}
RUN(last_block, 40, 128, y[0] == 5120 && sync[0] == 0 && sync[1] == 40)

KERNEL(volatile_parts) {
    volatile int *parts = y + 1;
    if (T) return;
    if (!slip) parts[B] = B;
    __threadfence();
    if (slip) parts[B] = B;
    if (atomicInc((unsigned *)sync, gridDim.x) != gridDim.x - 1) return;
    int sum = 0;
    for (int b = 0; b < gridDim.x; b++) {
        int part = parts[b]; // <- volatile_parts 1 error needs __threadfence
        sum += part;
    }
    *y = sum;
}
RUN(volatile_parts, 10, 64, y[0] == 45)

KERNEL(atomic_total) {
    if (T) return;
    if (!slip) atomicAdd(y, 1);
    __threadfence();
    if (slip) atomicAdd(y, 1);
    if (atomicAdd(sync, 1) != gridDim.x - 1) return;
    __threadfence();
    y[1] = *y; // <- atomic_total 1 error needs __threadfence
}
RUN(atomic_total, 10, 64, y[1] == 10)

KERNEL(two_levels) {
    if (T) return;
    y[8 + B] = 1;
    __threadfence();
    if (atomicAdd(sync + 1 + B / 4, 1) != 3) return;
    if (!slip && atomicAdd(sync, 1) != gridDim.x / 4 - 1) return;
    __threadfence();
    if (B == gridDim.x - 1 || !slip)
        for (int b = 0; b < gridDim.x; b++) *y += y[8 + b]; // <- two_levels 1 error same flag
}
RUN(two_levels, 16, 64, y[0] == 16)

KERNEL(statistics) {
    if (T) return;
    if (B == 0) y[0] = 7;
    __threadfence();
    atomicAdd(sync, 1);
    __threadfence();
    if (B == 1 && slip) y[1] = y[0]; // <- statistics 1 error Blocks run in any order
}
RUN(statistics, 2, 64, sync[0] == 2)

KERNEL(two_messages) {
    if (T) return;
    if (B == 1) {
        y[0] = 1;
        __threadfence();
        atomicExch(sync, 1);
        y[1] = 2;
        __threadfence();
        atomicExch(sync + 1, 1);
    } else {
        while (atomicCAS(slip ? sync : sync + 1, 0, 0) == 0) continue;
        __threadfence();
        y[2] = y[0] + y[1]; // <- two_messages 1 error same flag
    }
}
RUN(two_messages, 2, 64, y[2] == 3)

template <class A, class C> __device__ A *as(C *pointer) { return pointer; }
KERNEL(scoped) {
    if (T) return;
    y[1 + B] = 1;
    int ticket = slip ? __hip_atomic_fetch_add(sync, 1, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT)
                      : __hip_atomic_fetch_add(as<int, int>(sync), 1, __ATOMIC_ACQ_REL, __HIP_MEMORY_SCOPE_AGENT);
    if (ticket == gridDim.x - 1)
        for (int b = 0; b < gridDim.x; b++) *y += y[1 + b]; // <- scoped 1 error needs __threadfence
}
RUN(scoped, 9, 64, y[0] == 9)

KERNEL(block_fence) {
    if (T) return;
    y[1 + B] = 1;
    if (slip) __threadfence_block(); else __threadfence();
    if (atomicAdd(sync, 1) != gridDim.x - 1) return;
    __threadfence();
    *y = y[1]; // <- block_fence 1 error needs __threadfence
}
RUN(block_fence, 3, 64, y[0] == 1)

KERNEL(within_a_block) {
    __shared__ int data[64];
    __shared__ volatile int ready;
    if (T == 0) ready = 0;
    __syncthreads();
    if (T >= 64) {
        if (slip && T == 64) __threadfence_block(), ready = 1;
        data[T - 64] = T; // <- within_a_block 1 error fence
        __threadfence_block();
        if (!slip && T == 64) ready = 1;
    } else {
        while (!ready) continue;
        __threadfence_block();
        y[T] = data[63 - T]; // <- within_a_block 1 error fence
    }
}
RUN(within_a_block, 1, 128, y[0] == 127)

// A scan with decoupled look-back. A block's status is 1 once its own sum is there, and 2 once the
// sum up to it is.
KERNEL(look_back) {
    if (T) return;
    int me = atomicAdd(sync, 1), *own = y, *upto = y + 100, before = 0;
    volatile int *status = sync + 1;
    own[me] = me;
    __threadfence();
    status[me] = 1;
    for (int other = me - 1; other >= 0; other--) {
        int seen = 0;
        while (seen == 0) seen = status[other];
        __threadfence();
        before += seen == 2 ? upto[other] : own[other]; // <- look_back 1 error fence
        if (seen == 2) break;
    }
    upto[me] = before + me;
    if (!slip) __threadfence();
    status[me] = 2;
}
RUN(look_back, 30, 64, y[129] == 435)

__device__ unsigned long long peek(volatile unsigned long long *word) { return *word; }
KERNEL(one_word) {
    auto *words = (volatile unsigned long long *)sync;
    if (T) return;
    unsigned long long word = 0;
    for (int tries = 0, status = B == 0; !status; status = word >> 32) word = peek(words + B - 1), tries++;
    if (!slip) __threadfence();
    words[B] = 1ull << 32 | ((int)word + B);
    y[B] = (int)word;
} // <- one_word 1 warning fine for a flag anywhere
RUN(one_word, 12, 64, y[11] == 55)

// The blocks that come first consume, so they have to wait.
KERNEL(queue) {
    if (T % 64) return;
    int *head = sync, *tail = sync + 1, *full = sync + 2;
    for (int round = 0; round < 5; round++)
        if (B >= 2) {
            int slot = atomicAdd(tail, 1);
            y[1 + slot] = slot;
            __threadfence();
            atomicExch(full + slot, 1);
        } else {
            int slot = atomicAdd(head, 1);
            while (slip ? atomicAdd(tail, 0) <= slot : !atomicAdd(full + slot, 0)) continue;
            __threadfence();
            atomicAdd(y, y[1 + slot]); // <- queue 1 error same flag
        }
}
RUN(queue, 4, 128, y[0] == 190)

__device__ void all_blocks_meet(int *arrived, volatile int *round) {
    __syncthreads();
    if (T == 0) {
        int mine = *round;
        __threadfence();
        if (atomicAdd(arrived, 1) == gridDim.x - 1) {
            *arrived = 0;
            __threadfence();
            *round = mine + 1;
        }
        while (*round == mine) continue;
        __threadfence();
    }
    __syncthreads();
}
KERNEL(own_barrier) {
    for (int step = 0; step < 4; step++) {
        int next = y[(I + 200) % 512]; // <- own_barrier 1 error fence
        all_blocks_meet(sync, sync + 1);
        y[I] = next + 1; // <- own_barrier 1 error fence
        if (!slip) all_blocks_meet(sync, sync + 1);
    }
}
RUN(own_barrier, 4, 128, y[300] == 4)

// Every block reads y[0] in every round.
KERNEL(grid_broadcast) {
    auto grid = cooperative_groups::this_grid();
    for (int step = 0; step < 3; step++) {
        y[1 + I] += y[0]; // <- grid_broadcast 1 error grid barriers
        if (!slip || step < 2) grid.sync();
    }
    if (I == 0) y[0] = 5; // <- grid_broadcast 1 error grid barriers
    grid.sync();
    y[1 + I] = y[0];
}
RUN(grid_broadcast, 4, 128, y[512] == 5)

KERNEL(read_then_atomic) {
    if (slip == 1 && *sync < 100) atomicAdd(sync, 1); // <- read_then_atomic 1 error single atomic
    if (slip == 2 && (int)I > *sync) atomicExch(sync, I); // <- read_then_atomic 2 error single atomic
    if (slip == 3) y[I] = *(float *)sync, atomicAdd((float *)sync, 1.f); // <- read_then_atomic 3 error single atomic
    if (slip == 4 && *sync < 100 && atomicAdd(sync, 1) < 100) y[I] = 1; // <- read_then_atomic 4 warning last word
    if (slip == 5 && B == 0 && T < 64) atomicExch(sync, *sync + 1); // <- read_then_atomic 5 error single atomic
    if (slip) return;
    if (!sync[I % 7]) atomicExch(sync + I % 7, 1);
    if (!sync[8 + I % 7] && !atomicExch(sync + 8 + I % 7, 1 + I)) atomicAdd(y, 1);
    if (!(sync[16] >> I % 8 & 1)) atomicOr(sync + 16, 1 << I % 8);
    for (int old = sync[17], seen; (seen = atomicCAS(sync + 17, old, old + 2)) != old;) old = seen;
}
RUN(read_then_atomic, 3, 128, y[0] == 7 && sync[16] == 255 && sync[17] == 768)

KERNEL(test_then_store) {
    int v = I % 7;
    if (slip == 1 && y[v] == 0) y[v] = 3; // <- test_then_store 1 warning same value
    if (slip == 2 && y[v] == 0) y[v] = 1 + I; // <- test_then_store 2 error share the cell
    if (slip == 3 && y[v] < 1000) y[v] += 1; // <- test_then_store 3 error share the cell
    if (slip == 4 && T == 0 && B == 0) y[0] = 1;
    if (slip == 4 && y[0]) y[1 + I] = 1; // <- test_then_store 4 error Either may come first
}
RUN(test_then_store, 3, 128, true)

KERNEL(volatile_data) {
    __shared__ volatile int s[128];
    volatile int *total = y;
    s[T] = T; // <- volatile_data 1 error Either may come first
    if (slip != 1) __syncthreads();
    int other = s[127 - T]; // <- volatile_data 1 error Either may come first
    if (other > 5) sync[I] = 1;
    if (slip == 2 && T == 0) *total += 1; // <- volatile_data 2 error share the cell
    if (slip == 3 && T == 0 && (int)B + 1 > *total) *total = B + 1; // <- volatile_data 3 error share the cell
}
RUN(volatile_data, 3, 128, sync[0] == 1)
