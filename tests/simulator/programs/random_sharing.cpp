// random_sharing SEED: one launch whose threads work in place in global memory. Each has a record
// of its own between two barriers, or all store to a common table. Most seeds are right, or only
// just wrong, and some print on the way. It prints a digest of the memory and of all that the
// kernel loaded.
#include "seeded.hpp"

#include <hip/hip_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

enum { STEPS = 10, MOST_THREADS = 256, MOST_BLOCKS = 24, WIDEST_RECORD = 272, MARGIN = 64 };

enum Action { NOTHING, LOAD, STORE, COPY, BARRIER, ADD };

struct Step {
    Action action;
    int bytes, at, from; // the last two count from the start of the thread's record
    int factor, turn;    // its record is (thread * factor + turn) % records
    unsigned long long lanes;
    int only_block;                      // or -1
    unsigned value, by_record, by_block; // what is stored
};

struct Plan {
    int record_bytes, records, block_bytes;
    Step steps[STEPS];
    unsigned printing_steps, printing_blocks, fenced_steps; // a bit for each
};

template <int COUNT> struct Dwords { unsigned parts[COUNT]; };

template <class T>
__device__ void act(const Step &step, char *record, unsigned value, unsigned &sum) {
    T *at = (T *)(record + step.at);
    if (step.action == COPY) {
        *at = *(T *)(record + step.from);
    } else if constexpr (sizeof(T) <= sizeof value) {
        if (step.action == LOAD)
            sum = sum * 31 + *at;
        else
            *at = value;
    } else if (step.action == LOAD) {
        T loaded = *at;
        for (unsigned part : loaded.parts)
            sum = sum * 31 + part;
    } else {
        T stored;
        for (unsigned &part : stored.parts)
            part = value++;
        *at = stored;
    }
}

__global__ void play(char *bytes, unsigned *sums, const Plan *__restrict__ plan) {
    const unsigned thread = threadIdx.x, block = blockIdx.x;
    unsigned sum = 0;
    for (int i = 0; i < STEPS; i++) {
        const Step step = plan->steps[i];
        if (plan->printing_steps >> i & plan->printing_blocks >> block & 1 && thread % 45 == 0)
            printf("step %d of thread %u in block %u has %x\n", i, thread, block, sum);
        if (plan->fenced_steps >> i & 1)
            __threadfence();
        if (step.action == BARRIER)
            __syncthreads();
        if (step.action == NOTHING || step.action == BARRIER || !(step.lanes >> thread % 64 & 1) ||
            (step.only_block >= 0 && step.only_block != block))
            continue;
        const unsigned number = (thread * step.factor + step.turn) % plan->records,
                       value = step.value + number * step.by_record + block * step.by_block;
        char *record = bytes + MARGIN + block * plan->block_bytes + number * plan->record_bytes;
        if (step.action == ADD)
            atomicAdd((unsigned *)(record + step.at), 1);
        else if (step.bytes == 1)
            act<unsigned char>(step, record, value, sum);
        else if (step.bytes == 2)
            act<unsigned short>(step, record, value, sum);
        else if (step.bytes == 4)
            act<unsigned>(step, record, value, sum);
        else if (step.bytes == 8)
            act<Dwords<2>>(step, record, value, sum);
        else if (step.bytes == 12)
            act<Dwords<3>>(step, record, value, sum);
        else
            act<Dwords<4>>(step, record, value, sum);
    }
    sums[block * MOST_THREADS + thread] = sum;
}

// Leaves the bytes in `gaps` of every 32 unwritten, like padding.
__global__ void fill(char *bytes, int size, unsigned gaps) {
    for (int i = threadIdx.x; i < size; i += blockDim.x)
        if (!(gaps >> i % 32 & 1))
            bytes[i] = i % 5;
}

static bool once_in(unsigned times) {
    return chance() % times == 0;
}

static int place_in_record(const Plan &plan, int bytes) {
    const int unit = std::min(bytes, 4), last = std::min(plan.record_bytes, 32) - bytes;
    if (once_in(25))
        return one_of({-unit, plan.record_bytes - bytes + unit});
    return chance() % (last / unit + 1) * unit;
}

static void choose_member(const Plan &plan, Step &step, bool may_be_narrow) {
    do
        step.bytes = one_of({1, 2, 4, 4, 8, 12, 16});
    while (step.bytes > plan.record_bytes || (step.bytes < 4 && !may_be_narrow));
    step.at = place_in_record(plan, step.bytes);
    step.from = place_in_record(plan, step.bytes);
}

static void choose_lanes(Step &step, int blocks) {
    step.lanes = one_of({~0ull, ~0ull, ~0ull, ~0ull, 0x5555555555555555ull, 0xffffff00ull,
                         1ull << 40, 0x101ull, (unsigned long long)chance() << 32 | chance()});
    step.only_block = once_in(8) ? chance() % blocks : -1;
}

// The records pass to other threads, usually at a barrier.
static void plan_records(Plan &plan, int blocks, bool may_be_narrow, bool only_copies) {
    plan.records = MOST_THREADS;
    plan.block_bytes = plan.record_bytes * (plan.records - once_in(8));
    int factor = 1, turn = 0;
    for (Step &step : plan.steps) {
        step.action = only_copies ? one_of({COPY, COPY, STORE, BARRIER})
                      : once_in(60) && plan.record_bytes >= 4
                          ? ADD
                          : one_of({NOTHING, LOAD, LOAD, STORE, STORE, COPY, BARRIER});
        if (&step == plan.steps || step.action == BARRIER || once_in(40)) {
            factor = one_of({1, 1, 1, -1, 3, 77});
            turn = one_of({0, 0, 1, 64, 255});
        }
        choose_member(plan, step, may_be_narrow && step.action != ADD);
        step.at = step.action == ADD ? 0 : step.at;
        choose_lanes(step, blocks);
        step.factor = step.action == LOAD && once_in(12) ? one_of({0, 2}) : factor;
        step.turn = turn;
        step.value = chance();
        step.by_record = 1;
    }
}

// Several threads store to each record, usually the same.
static void plan_table(Plan &plan, int blocks, bool may_be_narrow) {
    plan.records = one_of<int>({1, 7, 64, 100, MOST_THREADS});
    plan.block_bytes = plan.record_bytes * one_of({0, 0, plan.records, plan.records - 1});
    Step usual = {STORE};
    choose_member(plan, usual, may_be_narrow);
    usual.value = one_of({0, 1, 0x01010101});
    usual.by_record = once_in(3);
    usual.by_block = once_in(5);
    for (Step &step : plan.steps) {
        step = usual;
        step.action = once_in(40) ? one_of({LOAD, BARRIER}) : one_of({NOTHING, NOTHING, STORE});
        if (once_in(10))
            choose_member(plan, step, may_be_narrow);
        choose_lanes(step, blocks);
        step.factor = one_of({1, 1, 2, 0, -1, 77});
        step.turn = one_of({0, 1, 64});
        if (once_in(8)) {
            step.value++;
            step.only_block = one_of({0, blocks / 2, blocks - 1});
        }
    }
}

template <class T> static unsigned digest_of(const T *values, size_t count) {
    std::vector<T> host(count);
    (void)hipMemcpy(host.data(), values, count * sizeof(T), hipMemcpyDeviceToHost);
    return digest_of(host);
}

int main(int, char **argv) {
    chance.seed(atoi(argv[1]));
    const int blocks = one_of<int>({4, MOST_BLOCKS, MOST_BLOCKS}),
              threads = one_of<int>({MOST_THREADS, MOST_THREADS, 100});
    const unsigned gaps = once_in(4) ? one_of({0xe000u, 0xe0e0e0e0u, 0xf0f0u, ~0u}) : 0;
    Plan plan = {one_of<int>({1, 4, 4, 8, 12, 16, 24, 28, 32, 128, WIDEST_RECORD})};
    const bool may_be_narrow = plan.record_bytes < 4 || once_in(3);
    if (once_in(3))
        plan_table(plan, blocks, may_be_narrow);
    else
        plan_records(plan, blocks, may_be_narrow, gaps && once_in(2));
    if (once_in(3)) {
        plan.printing_steps = one_of({1, 0x11, 0x208, 0x200});
        plan.printing_blocks = one_of({1u, 1u, 3u, 8u, 1u << (blocks - 1), 0x401u, ~0u});
    }
    plan.fenced_steps = once_in(4) ? one_of({1, 0x10, 0x200, 0x3ff}) : 0;

    const int size = 2 * MARGIN + blocks * MOST_THREADS * plan.record_bytes;
    char *bytes;
    unsigned *sums;
    Plan *device_plan;
    (void)hipMalloc(&bytes, size);
    (void)hipMalloc(&sums, blocks * MOST_THREADS * sizeof *sums);
    (void)hipMalloc(&device_plan, sizeof plan);
    (void)hipMemset(sums, 0, blocks * MOST_THREADS * sizeof *sums);
    (void)hipMemcpy(device_plan, &plan, sizeof plan, hipMemcpyHostToDevice);
    if (gaps)
        fill<<<1, MOST_THREADS>>>(bytes, size, gaps);
    else
        (void)hipMemset(bytes, 3, size);
    play<<<blocks, threads>>>(bytes, sums, device_plan);
    printf("%x %x\n", digest_of(sums, blocks * MOST_THREADS), digest_of(bytes, size));
    (void)hipFree(bytes);
    (void)hipFree(sums);
    (void)hipFree(device_plan);
}
