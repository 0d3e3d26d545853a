// endless NAME [BLOCKS]: a kernel that never ends. With no name, it lists them.
#include <hip/hip_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

enum { BLOCK = 256, CELLS = 1 << 20 };

// `step` is 0, as if the learner had forgotten it.
#define ENDLESS(name, ...)                             \
    __global__ void name(int *x, float *y, int step) { \
        __shared__ int own[BLOCK];                     \
        int t = threadIdx.x, sum = 0;                  \
        int id = blockIdx.x * BLOCK + t;               \
        own[t] = t;                                    \
        for (int i = 0; i < 10; i += step) {           \
            __VA_ARGS__;                               \
        }                                              \
        y[id] = sum + own[t];                          \
    }

ENDLESS(arithmetic, sum = (sum ^ i ^ t) * 3 % 1000)
ENDLESS(stores, x[id + i] ^= 1)
ENDLESS(gathers, sum = (x[(t * 4099 + sum) % CELLS] + sum + 1) % 1000)
ENDLESS(barriers, __syncthreads(); sum ^= own[(t + i + 1) % BLOCK]; __syncthreads(); own[t] = sum)
ENDLESS(branches, if ((sum + t) % 3) sum = (sum + 1) % 100; else sum = (sum + 5) % 99)
ENDLESS(atomics, atomicAdd(&x[t % 16], 1))
ENDLESS(tickets, sum = atomicAdd(x, 1))
ENDLESS(float_atomics, atomicAdd(y + CELLS - 1, t % 2 - 0.5f))
ENDLESS(lock, if (atomicCAS(x, 0, 1) == 5) break)
ENDLESS(races, x[t % 7 * 100] += t % 2 * 2 - 1)
ENDLESS(overruns, sum ^= x[CELLS + t * 3 + i + sum % 2])
ENDLESS(polls, if (*(volatile int *)(x + CELLS - 1)) break; x[id] ^= 1)
ENDLESS(polls_and_counts, if (atomicAdd(x, 0)) break; atomicAdd(x + 1, 1))
ENDLESS(polls_and_sums, if (*(volatile int *)x) break; atomicAdd(y + CELLS - 1, t % 2 - 0.5f))
ENDLESS(block_polls, if (t == 0) own[0] = *(volatile int *)x; __syncthreads(); if (own[0]) break;
        __syncthreads())
ENDLESS(fences, x[id] += 1; __threadfence())
ENDLESS(polls_itself, volatile int *cell = x + id; if (*cell < 0) break; *cell = *cell ^ 1)
ENDLESS(prints, if (t) break; printf("%d\n", i))
ENDLESS(polls_and_prints, if (*(volatile int *)x) break; if (!t) printf("%d\n", i))
ENDLESS(holds_lock, if (t) break; while (atomicCAS(x, 0, 1)) continue; __threadfence(); x[1] ^= 1;
        __threadfence(); atomicExch(x, 0))

int main(int argc, char **argv) {
#define ROW(name) \
    { #name, name }
    const struct {
        const char *name;
        void (*kernel)(int *, float *, int);
    } kernels[] = {ROW(arithmetic),
                   ROW(stores),
                   ROW(gathers),
                   ROW(barriers),
                   ROW(branches),
                   ROW(atomics),
                   ROW(tickets),
                   ROW(float_atomics),
                   ROW(lock),
                   ROW(races),
                   ROW(overruns),
                   ROW(polls),
                   ROW(polls_and_counts),
                   ROW(polls_and_sums),
                   ROW(block_polls),
                   ROW(fences),
                   ROW(polls_itself),
                   ROW(prints),
                   ROW(polls_and_prints),
                   ROW(holds_lock)};
    int blocks = argc > 2 ? atoi(argv[2]) : 1000;
    int *x;
    float *y;
    if (hipMalloc(&x, CELLS * sizeof *x) || hipMalloc(&y, CELLS * sizeof *y) ||
        hipMemset(x, 0, CELLS * sizeof *x) || hipMemset(y, 0, CELLS * sizeof *y))
        return 1;
    for (const auto &row : kernels) {
        if (argc == 1)
            puts(row.name);
        else if (strcmp(argv[1], row.name) == 0)
            row.kernel<<<blocks, BLOCK>>>(x, y, 0);
    }
    return hipDeviceSynchronize() || hipFree(x) || hipFree(y);
}
