// Runs a cellular automaton on rings of 128 cells, with a block for each ring.
#include <hip/hip_runtime.h>

const int RING = 128;

// TODO: find and mend the two races in this kernel.
__global__ void run_ring(const int *start, int *history, int width, int steps) {
    __shared__ int cell[RING];
    int t = threadIdx.x;
    int left = (t + RING - 1) % RING, right = (t + 1) % RING;
    int i = blockIdx.x * RING + t;

    cell[t] = start[i];
    for (int step = 0; step < steps; step++) {
        cell[t] = cell[left] ^ (cell[t] | cell[right]);
        __syncthreads();
        history[step * width + i] = cell[t];
    }
}

void evolve(const int *start, int *history, int rings, int steps) {
    int width = rings * RING;
    size_t bytes = width * sizeof(int);
    int *d_start, *d_history;
    hipMalloc(&d_start, bytes);
    hipMalloc(&d_history, steps * bytes);
    hipMemcpy(d_start, start, bytes, hipMemcpyHostToDevice);
    run_ring<<<rings, RING>>>(d_start, d_history, width, steps);
    hipMemcpy(history, d_history, steps * bytes, hipMemcpyDeviceToHost);
    hipFree(d_start);
    hipFree(d_history);
}

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <cstdio>
#include <vector>

int main() {
    const int steps = 32;
    std::vector<int> start(RING), history(steps * RING);
    start[64] = 1;
    evolve(start.data(), history.data(), 1, steps);
    int wrong = 0;
    for (int step = 0; step < steps; step++) {
        const int *old = step ? &history[(step - 1) * RING] : start.data();
        for (int t = 0; t < RING; t++)
            wrong += history[step * RING + t] !=
                     (old[(t + RING - 1) % RING] ^ (old[t] | old[(t + 1) % RING]));
    }
    printf("%s\n", wrong ? "FAILED" : "PASSED");
    return wrong ? 1 : 0;
}
