// random_paths SEED: one launch in which threads take random paths through the kinds of code that
// the strict build makes: variables of each size, arrays, structs, calls, loops and maths. Some
// seeds overflow, stray or use what nothing wrote. It prints a digest of all that the kernel
// computed, and then one of its clocks.
#include "seeded.hpp"

#include <hip/hip_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

enum { STEPS = 27, CELLS = 4096, BLOCK = 128, BLOCKS = 6, THREADS = BLOCK * BLOCKS };

struct Plan {
    int from[STEPS], to[STEPS]; // the threads of a block that take each step
    int rounds, spread, reach, bins;
};

struct Body {
    float mass;
    char kind;
    short charge;
    double place;
};

__constant__ int weights[8] = {3, 1, 4, 1, 5, 9, 2, 6};

__device__ int sum_to(int n) {
    return n <= 0 ? 0 : n + sum_to(n - 1);
}

__device__ void order(int &low, int &high) {
    if (low > high) {
        int kept = low;
        low = high;
        high = kept;
    }
}

__device__ Body body_of(int value) {
    return {value * 0.5f, (char)value, (short)(value * 300), value / 3.0};
}

__device__ int narrow(int value) {
    bool odd = value & 1, large = value > 500;
    signed char small = (signed char)value;
    unsigned short wide = (unsigned short)(value * 99);
    if (odd && !large)
        small = (signed char)-small;
    return small + wide + odd - large;
}

__device__ int in_array(int value, int reach) {
    int cells[6];
    for (int i = 0; i < 5; i++)
        cells[i] = value + i;
    const int *at = cells + value % reach;
    cells[value % 5] += 7;
    return *at + cells[2];
}

__device__ int collatz(unsigned value) {
    int steps = 0;
    for (; value > 1 && steps < 9; steps++)
        value = value % 2 ? 3 * value + 1 : value / 2;
    return steps;
}

// `spare` and the padding are never written.
struct Parcel {
    bool is_odd;
    int value, spare;
};

__device__ __attribute__((noinline)) Parcel wrap(int value) {
    Parcel parcel;
    parcel.is_odd = value & 1;
    parcel.value = value;
    return parcel;
}

__device__ __attribute__((noinline)) int unwrap(Parcel parcel, bool takes_spare) {
    return parcel.is_odd + (takes_spare ? parcel.spare : parcel.value);
}

#define STEP(number, ...)                                \
    if (t >= plan.from[number] && t < plan.to[number]) { \
        __VA_ARGS__;                                     \
    }

__global__ void play(const int *in, unsigned char *bytes, int *out, float *sums, unsigned *clocks,
                     int *fresh, Plan plan) {
    __shared__ int tile[8][17], row[BLOCK];
    const int t = threadIdx.x, id = blockIdx.x * blockDim.x + t;
    int value = in[id], other = t, late;
    Parcel parcels[2];
    row[t] = value;
    tile[t / 16][t % 16] = t;
    __syncthreads();
    for (int round = 0; round < plan.rounds; round++) {
        STEP(0, value += in[(id * plan.spread + round) % CELLS]);
        STEP(1, value += narrow(value));
        STEP(2, value += in_array(value, plan.reach));
        STEP(3, order(value, other));
        STEP(4, value += sum_to(value % 5));
        STEP(5, value += collatz(value));
        STEP(6, Body body = body_of(value); value += body.kind + body.charge + (int)body.place);
        STEP(7, value += (int)sqrtf(value - 3.0f * plan.reach) % 100 + (int)exp(value % 7 * 0.5));
        STEP(8, value += tile[value % 8][t % 16] + row[(t + plan.spread) % BLOCK]);
        STEP(9, value += row[t + plan.reach - 5]);
        STEP(10, value += weights[value % (plan.reach + 3)]);
        STEP(11, value += bytes[3 * id + 1]; bytes[3 * id] = (unsigned char)value);
        STEP(12, out[id] += value);
        STEP(13, atomicAdd(&out[THREADS + value % plan.bins], 1));
        STEP(14, atomicAdd(&sums[value % plan.bins], value * 0.37f));
        STEP(15, value += atomicAdd(&out[THREADS + 100], 1));
        STEP(16, value += __shfl_xor(value, 1) + __popcll(__ballot(value & 1)));
        STEP(17, late = value * (plan.spread == 2 ? 9000000 : 3));
        STEP(18, value += plan.reach == 6 ? late & 15 : 1);
        STEP(19, Parcel parcel = wrap(value), copy = parcel; value += copy.value);
        STEP(20, value += unwrap(wrap(value), plan.reach == 7 && round == 8));
        STEP(21, parcels[value & 1] = wrap(other); other += parcels[value & 1].is_odd);
        // The first operand waits in a spill slot while the second branches.
        STEP(22, int sum = wrap(t).spare + (value & 4 ? collatz(value) : 1);
             if (plan.spread == 37 && round == 2) out[id] = sum);
        STEP(23, int beyond = __shfl_down(value, 40); if (t % 64 < 2) value += beyond & 7);
        STEP(24, int unset = fresh[id]; if (plan.bins == 1 && round) value += unset > 3;
             fresh[THREADS + id] = unset);
        STEP(25, int most = late > value ? late : value; if (t < 6) value += most & 3);
        value = value & 1023;
        if (plan.to[STEPS - 1])
            __syncthreads();
    }
    out[id] += value + other;
    clocks[id] = (unsigned)clock64();
}

template <class T> static T *random_buffer(size_t count) {
    std::vector<T> host(count);
    for (T &element : host)
        element = (T)(chance() % 1000);
    T *buffer;
    (void)hipMalloc(&buffer, count * sizeof(T));
    (void)hipMemcpy(buffer, host.data(), count * sizeof(T), hipMemcpyHostToDevice);
    return buffer;
}

static unsigned digest_and_free(void *buffer, size_t bytes) {
    std::vector<unsigned char> host(bytes);
    (void)hipMemcpy(host.data(), buffer, bytes, hipMemcpyDeviceToHost);
    (void)hipFree(buffer);
    return digest_of(host);
}

int main(int, char **argv) {
    chance.seed(atoi(argv[1]));
    Plan plan = {{},
                 {},
                 one_of({1, 3, 9, 40}),
                 one_of({1, 1, 0, 2, 37}),
                 one_of({5, 5, 5, 5, 6, 7}),
                 one_of({1, 4, 64})};
    unsigned rarity = one_of({2, 4, 6});
    for (int step = 0; step < STEPS; step++) {
        plan.from[step] = one_of({0, 0, 0, 0, 0, 6, 64});
        plan.to[step] = chance() % rarity ? 0 : one_of({BLOCK, BLOCK, BLOCK, 64, 100});
    }
    int *in = random_buffer<int>(CELLS), *out = random_buffer<int>(CELLS);
    auto *bytes = random_buffer<unsigned char>(CELLS);
    auto *sums = random_buffer<float>(CELLS);
    auto *clocks = random_buffer<unsigned>(CELLS);
    int *fresh;
    (void)hipMalloc(&fresh, CELLS * sizeof *fresh);
    play<<<BLOCKS, BLOCK>>>(in, bytes, out, sums, clocks, fresh, plan);
    printf("%x %x %x\n", digest_and_free(out, CELLS * sizeof *out), digest_and_free(bytes, CELLS),
           digest_and_free(sums, CELLS * sizeof *sums));
    printf("clocks %x\n", digest_and_free(clocks, CELLS * sizeof *clocks));
    (void)hipFree(in);
    (void)hipFree(fresh);
}
