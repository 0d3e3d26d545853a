// Blocks that touch memory while they wait, so that a wait looks much like work.
#include "frame.h"

enum { BLOCK = 128, BLOCKS = 12, N = 1 << 18 };
#define I (blockIdx.x * BLOCK + threadIdx.x)

// One thread polls, and tells the rest of its block.
__device__ void wait_for(int *cell, int value) {
    __shared__ int seen;
    do {
        __syncthreads();
        if (threadIdx.x == 0) seen = atomicAdd(cell, 0);
        __syncthreads();
    } while (seen < value);
}

__global__ void meet_often(int *arrivals, int *rounds, int count) {
    for (int round = 1; round <= count; round++) {
        if (threadIdx.x == 0) atomicAdd(arrivals, 1);
        wait_for(arrivals, round * BLOCKS);
        rounds[I]++;
    }
}

CASE(many_barriers_of_the_grid) {
    Buffer<int> arrivals(1, zero), rounds(BLOCKS * BLOCK, zero);
    meet_often<<<BLOCKS, BLOCK>>>(arrivals.p, rounds.p, 500);
    return rounds[0] == 500 && rounds[BLOCKS * BLOCK - 1] == 500;
}

// The work between two barriers reads volatile memory, and so looks like waiting too.
__global__ void work_and_meet(int *arrivals, volatile int *table, int *sums, int count, int reads) {
    for (int round = 1; round <= count; round++) {
        for (int i = 0; i < reads; i++) sums[I] += table[(threadIdx.x + i * BLOCK) % 1024];
        if (threadIdx.x == 0) atomicAdd(arrivals, 1);
        wait_for(arrivals, round * BLOCKS);
    }
}

static bool works_and_meets(int count, int reads) {
    Buffer<int> arrivals(1, zero), table(1024, one), sums(BLOCKS * BLOCK, zero);
    work_and_meet<<<BLOCKS, BLOCK>>>(arrivals.p, table.p, sums.p, count, reads);
    return sums[0] == count * reads && sums[BLOCKS * BLOCK - 1] == count * reads;
}

CASE(barriers_among_volatile_reads) { return works_and_meets(50, 16); }
CASE(barriers_among_long_volatile_work) { return works_and_meets(30, 200); }

// Each block polls the flags of all.
__global__ void meet_at_flags(volatile int *flags, int *rounds, int count) {
    for (int round = 1; round <= count; round++) {
        if (threadIdx.x == 0) flags[blockIdx.x] = round;
        for (int behind = 1; behind;) {
            behind = 0;
            for (int block = 0; block < BLOCKS; block++) behind += flags[block] < round;
        }
        rounds[I]++;
        __syncthreads();
    }
}

CASE(many_rounds_of_flags) {
    Buffer<int> flags(BLOCKS, zero), rounds(BLOCKS * BLOCK, zero);
    meet_at_flags<<<BLOCKS, BLOCK>>>(flags.p, rounds.p, 300);
    return rounds[0] == 300 && rounds[BLOCKS * BLOCK - 1] == 300;
}

__global__ void count_down(int *turn, int *order) {
    wait_for(turn, gridDim.x - 1 - blockIdx.x);
    if (threadIdx.x == 0) order[atomicAdd(turn, 1)] = blockIdx.x;
}

CASE(each_waits_for_the_next) {
    Buffer<int> turn(1, zero), order(250, zero);
    count_down<<<250, BLOCK>>>(turn.p, order.p);
    return order[0] == 249 && order[248] == 1;
}

// The last block works for the others. It may poll too, and may reach no new data.
__global__ void produce(const int *x, int *done, int *total, int mask, bool polls) {
    if (blockIdx.x == BLOCKS - 1 && threadIdx.x == 0) {
        int own = 0;
        for (int i = 0; i < N && !(polls && atomicAdd(done, 0)); i++) own += x[i & mask];
        *total = own;
        atomicExch(done, 1);
    }
    if (blockIdx.x != BLOCKS - 1) wait_for(done, 1);
}

static bool produces(int mask, bool polls) {
    Buffer<int> x(N, one), done(1, zero), total(1, zero);
    produce<<<BLOCKS, BLOCK>>>(x.p, done.p, total.p, mask, polls);
    return total[0] == N;
}

CASE(wait_for_long_work) { return produces(3, false); }
CASE(wait_for_long_work_that_polls) { return produces(N - 1, true); }

// Together, these loops take many budgets.
__global__ void beat(volatile int *stop, int *beats, int most) {
    for (int i = 0; i != most && !*stop; i++) beats[I]++;
}

CASE(long_loops_that_could_be_stopped) {
    Buffer<int> stop(1, zero), beats(BLOCKS * BLOCK, zero);
    beat<<<BLOCKS, BLOCK>>>(stop.p, beats.p, 20000);
    return beats[0] == 20000 && beats[BLOCKS * BLOCK - 1] == 20000;
}

CASE(stopped_by_the_host) {
    Buffer<int> beats(BLOCKS * BLOCK, zero);
    int *stop;
    hipHostMalloc(&stop, sizeof *stop, hipHostMallocCoherent);
    *stop = 0;
    beat<<<BLOCKS, BLOCK>>>(stop, beats.p, -1);
    bool was_running = hipStreamQuery(0) == hipErrorNotReady;
    __atomic_store_n(stop, 1, __ATOMIC_RELEASE);
    return !hipDeviceSynchronize() && !hipHostFree(stop) && was_running;
}

// Searches: all blocks go on until the last finds something. Together they take many budgets.
enum { TRIES = 10000 };
#define IS_LAST (blockIdx.x == BLOCKS - 1)
#define SEARCH(name, ...)                                        \
    __global__ void name(int *found, int *x, int tries) {        \
        volatile int *flag = found;                              \
        __VA_ARGS__                                              \
    }                                                            \
    CASE(name) {                                                 \
        Buffer<int> found(1, zero), x(2 * BLOCKS * BLOCK, zero); \
        name<<<BLOCKS, BLOCK>>>(found.p, x.p, TRIES);            \
        return found[0] != 0;                                    \
    }

__device__ unsigned scramble(unsigned key) { return (key ^ key >> 15) * 0x85ebca6bu; }

SEARCH(search_in_memory, while (!*flag) if (++x[I] == tries && IS_LAST) atomicExch(found, 1);)
SEARCH(search_in_registers, for (unsigned key = 0; !*flag; key++)
       if (scramble(key) == scramble(tries) && IS_LAST) atomicExch(found, 1);)
// In these, no comparison ever sees the value that changes.
SEARCH(search_in_high_bits, while (!*flag) if (++x[I] >> 13 && IS_LAST) atomicExch(found, 1);)
SEARCH(search_by_atomic, for (int i = 0; !*flag; i++)
       if (threadIdx.x == 0) atomicMin(found, IS_LAST ? tries / 4 - i : 0);)
SEARCH(search_through_shared_memory, __shared__ int is_over;
       for (int i = 0; !*flag; i++) {
           if (threadIdx.x == BLOCK - 1) is_over = i >> 13;
           __syncthreads();
           if (threadIdx.x == 0 && is_over && IS_LAST) atomicExch(found, 1);
           __syncthreads();
       })
// No value here is ever above 2. Only their combination is new.
#define COUNT_IN(digits)                                     \
    while (!*flag) {                                         \
        int place = 0;                                       \
        for (; ++digits[place] == 2; place++) digits[place] = 0; \
        if (place == 12 && IS_LAST) atomicExch(found, 1);    \
    }
typedef int registers __attribute__((ext_vector_type(16)));
SEARCH(search_by_digits, int digits[16] = {}; COUNT_IN(digits))
SEARCH(search_by_digits_in_registers, registers digits = {}; COUNT_IN(digits))
// The others spend far more on waiting than the one that searches.
SEARCH(search_among_busy_waiters, for (unsigned key = 0; !*flag; key++) {
    if (!IS_LAST) x[I]++;
    else if (scramble(key) == scramble(tries / 10)) atomicExch(found, 1);
})

// One block searches in its registers, after a sleep. Hundreds of others only wait.
__global__ void search_alone(int *found, int tries) {
    volatile int *flag = found;
    __builtin_amdgcn_s_sleep(1);
    for (unsigned key = 0; !*flag; key += blockIdx.x == 0)
        if (scramble(key) == scramble(tries)) atomicExch(found, 1);
}

CASE(search_among_idle_waiters) {
    Buffer<int> found(1, zero);
    search_alone<<<300, 64>>>(found.p, 2 * TRIES);
    return found[0] == 1;
}

// Block 0 holds the lock for most of its time, and block 1 needs it once.
__global__ void ask_under_lock(int *lock, volatile int *cells, int reads) {
    for (int seen = 0; !seen;) {
        while (atomicCAS(lock, 0, 1)) continue;
        __threadfence();
        if (blockIdx.x) cells[0] = 1;
        for (int i = 0; i < reads; i++) seen |= cells[i];
        __threadfence();
        atomicExch(lock, 0);
    }
}

CASE(greedy_holder_of_a_lock) {
    for (int reads = 1; reads <= 16; reads++) {
        Buffer<int> lock(1, zero), cells(reads, zero);
        ask_under_lock<<<2, 1>>>(lock.p, cells.p, reads);
        if (cells[0] != 1) return false;
    }
    return true;
}

__global__ void beat_until(volatile int *stop, int *beats) {
    while (!*stop) beats[I]++;
}

__global__ void set(int *cell) { atomicExch(cell, 1); }

CASE(stopped_from_another_stream) {
    Buffer<int> stop(1, zero), beats(BLOCKS * BLOCK, zero);
    hipStream_t streams[2];
    for (hipStream_t &stream : streams) hipStreamCreate(&stream);
    beat_until<<<BLOCKS, BLOCK, 0, streams[0]>>>(stop.p, beats.p);
    set<<<1, 1, 0, streams[1]>>>(stop.p);
    return !hipDeviceSynchronize() && !hipStreamDestroy(streams[0]) && !hipStreamDestroy(streams[1]);
}
