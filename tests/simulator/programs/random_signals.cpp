// random_signals SEED: one launch whose blocks hand data on behind fences, by tickets or by flags.
// Many seeds lack a fence or a barrier, or read too far back. It prints a digest of the
// memory.
#include "seeded.hpp"

#include <hip/hip_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

enum { THREADS = 128, MOST_BLOCKS = 150, CELLS = THREADS * MOST_BLOCKS };

enum Fence { NO_FENCE, BLOCK_FENCE, DEVICE_FENCE };
// The last block to take a ticket reads, or each block waits for the one before it.
enum Signal { NO_SIGNAL, TICKET, ATOMIC_FLAG, VOLATILE_FLAG };

struct Plan {
    Fence release, acquire;
    Signal signal;
    bool has_barrier, updates_in_place, counts, only_bumps;
    int writers;     // the first threads of each block
    int first_block; // earlier ones only take tickets and set flags
    int distance;    // from a block that reads, back to the one whose data it reads
};

__device__ void fence(Fence kind) {
    if (kind == BLOCK_FENCE)
        __threadfence_block();
    if (kind == DEVICE_FENCE)
        __threadfence();
}

__global__ void play(int *data, int *flags, int *counts, int *results, Plan plan) {
    __shared__ bool reads;
    const int thread = threadIdx.x, block = blockIdx.x, own = block * plan.writers + thread;
    const bool takes_part = block >= plan.first_block;
    if (plan.counts)
        atomicAdd(&counts[thread], 1);
    if (takes_part && thread < plan.writers) {
        data[own] = plan.updates_in_place ? data[own] + block : block;
        fence(plan.release);
    }
    if (plan.has_barrier)
        __syncthreads();
    if (thread == 0) {
        reads = plan.signal != TICKET || block == gridDim.x - 1;
        if (plan.signal == TICKET && plan.only_bumps && !reads) {
            atomicAdd(flags, 1);
        } else if (plan.signal == TICKET) {
            reads = atomicAdd(flags, 1) == gridDim.x - 1;
        } else if (plan.signal == ATOMIC_FLAG) {
            atomicExch(&flags[block], 1);
            while (block > 0 && !atomicAdd(&flags[block - 1], 0))
                continue;
        } else if (plan.signal == VOLATILE_FLAG) {
            volatile int *flag = &flags[block];
            *flag = 1;
            while (block > 0 && !flag[-1])
                continue;
        }
    }
    __syncthreads();
    if (reads && block - plan.distance >= plan.first_block && thread < plan.writers) {
        fence(plan.acquire);
        results[own] = data[own - plan.distance * plan.writers];
    }
}

int main(int, char **argv) {
    chance.seed(atoi(argv[1]));
    const int blocks = one_of<int>({4, 40, MOST_BLOCKS});
    const Plan plan = {one_of({NO_FENCE, BLOCK_FENCE, DEVICE_FENCE, DEVICE_FENCE, DEVICE_FENCE}),
                       one_of({NO_FENCE, BLOCK_FENCE, DEVICE_FENCE, DEVICE_FENCE, DEVICE_FENCE}),
                       one_of({NO_SIGNAL, TICKET, TICKET, ATOMIC_FLAG, VOLATILE_FLAG}),
                       one_of({false, true, true, true}),
                       one_of({false, true}),
                       one_of({false, true}),
                       one_of({false, false, true}),
                       one_of<int>({1, 64, THREADS}),
                       one_of({0, 0, 1, blocks / 2}),
                       one_of({0, 1, 1, 1, 2, blocks / 3})};
    const size_t sizes[] = {(size_t)blocks * plan.writers, one_of<size_t>({MOST_BLOCKS, CELLS}),
                            THREADS, CELLS};
    std::vector<int *> buffers;
    for (size_t size : sizes) {
        (void)hipMalloc(&buffers.emplace_back(), size * sizeof(int));
        (void)hipMemset(buffers.back(), 0, size * sizeof(int));
    }
    play<<<blocks, THREADS>>>(buffers[0], buffers[1], buffers[2], buffers[3], plan);
    unsigned digest = 0;
    for (size_t i = 0; i < buffers.size(); i++) {
        std::vector<unsigned> host(sizes[i]);
        (void)hipMemcpy(host.data(), buffers[i], sizes[i] * sizeof(int), hipMemcpyDeviceToHost);
        digest = digest_of(host, digest);
        (void)hipFree(buffers[i]);
    }
    printf("%x\n", digest);
}
