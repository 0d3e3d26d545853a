// random_accesses SEED: one launch of loads, stores, barriers and fences by random ranges of
// threads, to shared and global memory. Some seeds race, stray or read what nothing wrote.
// It prints a digest of all that the kernel computed.
#include "seeded.hpp"

#include <hip/hip_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

enum { STEPS = 24, CELLS = 1024, MOST_THREADS = 256, MOST_BLOCKS = 40 };

// A thread's cell is (thread * stride + offset) & mask.
struct Pattern {
    int stride, offset, mask;
    __device__ int cell(int thread) const {
        return (thread * stride + offset) & mask;
    }
};

struct Plan {
    Pattern first, second;
    int filled, spacing;
    int from[STEPS], to[STEPS];
};

struct alignas(16) Quad {
    unsigned x, y, z, w;
    __host__ __device__ Quad(unsigned value) : x(value), y(value + 1), z(value + 2), w(value + 3) {}
    Quad() = default;
    __device__ operator unsigned() const {
        return x ^ y * 3 ^ z * 5 ^ w * 7;
    }
};

#define STEP(number, action)                           \
    if (t >= plan.from[number] && t < plan.to[number]) \
    action
#define BARRIER(number)  \
    if (plan.to[number]) \
    __syncthreads()

template <class T> __device__ unsigned play(T *cells, const Plan &plan) {
    const int t = threadIdx.x;
    T *a = cells + plan.first.cell(t), *b = cells + plan.second.cell(t);
    unsigned value = t;
    for (int round = 0; round < 2; round++) {
        STEP(0, value += a[0]);
        STEP(1, value += a[1] + a[64]);
        STEP(2, a[0] = value);
        STEP(3, value += b[0]);
        STEP(4, a[256] = value);
        BARRIER(5);
        STEP(6, b[0] = 7);
        STEP(7, a[0] = a[0] + a[32]);
        STEP(8, __threadfence_block());
        STEP(9, value += a[256] + a[0]);
        STEP(10, value += ((const unsigned *)a)[1]);
        STEP(11, ((unsigned char *)b)[1] = 1);
        BARRIER(12);
        STEP(13, a[0] = value);
        STEP(14, value += atomicAdd((unsigned *)b, 1));
        STEP(15, value += *(volatile unsigned *)b);
        STEP(16, (b[0] = value, b[2] = value));
        STEP(17, value += cells[5]);
        STEP(18, value += *(const uint64_t *)__builtin_assume_aligned(a, 8) >> 20);
        STEP(19, a[0] = *(const uint64_t *)__builtin_assume_aligned(a, 8) >> 20);
        STEP(20, a[0] = a[0] + a[1]);
        BARRIER(STEPS - 1);
    }
    return value;
}

template <class T> __global__ void in_shared(T *, unsigned *out, Plan plan) {
    __shared__ T cells[CELLS];
    for (int i = threadIdx.x; i < plan.filled; i += blockDim.x)
        cells[i] = i;
    __syncthreads();
    out[blockIdx.x * MOST_THREADS + threadIdx.x] = play(cells, plan);
}

template <class T> __global__ void in_global(T *cells, unsigned *out, Plan plan) {
    out[blockIdx.x * MOST_THREADS + threadIdx.x] = play(cells + blockIdx.x * plan.spacing, plan);
}

static Pattern random_pattern() {
    return {one_of({1, 1, 1, 1, 1, 2, 0, 3, -1, 17}), one_of({0, 0, 0, 0, 1, 64, 300, 512, 800}),
            one_of({1023, 1023, 1023, 511, 63, 15})};
}

static Plan random_plan() {
    Plan plan = {random_pattern(),
                 random_pattern(),
                 one_of({CELLS, CELLS, CELLS, CELLS, 280}),
                 one_of({CELLS, CELLS, CELLS, 200, 0}),
                 {},
                 {}};
    // In a plan of few steps, no conflict hides behind another.
    unsigned rarity = one_of({2, 4, 8, 12});
    for (int step = 0; step < STEPS; step++) {
        plan.from[step] = one_of({0, 0, 0, 0, 1, 32, 64, 100});
        plan.to[step] = chance() % rarity ? 0 : plan.from[step] + one_of({1, 16, 32, 64, 256, 256});
    }
    plan.to[STEPS - 1] = one_of({1, 1, 1, 0});
    return plan;
}

template <class T> static unsigned launch(const Plan &plan) {
    std::vector<T> host(MOST_BLOCKS * CELLS, 3);
    std::vector<unsigned> results(MOST_BLOCKS * MOST_THREADS);
    T *cells;
    unsigned *out;
    (void)hipMalloc(&cells, host.size() * sizeof(T));
    (void)hipMalloc(&out, results.size() * sizeof *out);
    (void)hipMemset(out, 0, results.size() * sizeof *out);
    size_t copied = plan.filled == CELLS ? host.size() : plan.filled;
    (void)hipMemcpy(cells, host.data(), copied * sizeof(T), hipMemcpyHostToDevice);
    auto kernel = one_of({1, 1, 0}) ? in_shared<T> : in_global<T>;
    int blocks = one_of({3, 5, MOST_BLOCKS}); // in order, speculating, and on all cores
    kernel<<<blocks, one_of({MOST_THREADS, MOST_THREADS, 64, 100})>>>(cells, out, plan);
    (void)hipMemcpy(results.data(), out, results.size() * sizeof *out, hipMemcpyDeviceToHost);
    (void)hipFree(cells);
    (void)hipFree(out);
    return digest_of(results);
}

int main(int, char **argv) {
    chance.seed(atoi(argv[1]));
    Plan plan = random_plan();
    int size = one_of({4, 4, 8, 16});
    printf("%x\n", size == 4   ? launch<unsigned>(plan)
                   : size == 8 ? launch<uint64_t>(plan)
                               : launch<Quad>(plan));
}
