// Runs a cellular automaton on rings of 128 cells, with a block for each ring.
#include <hip/hip_runtime.h>

const int RING = 128;

__global__ void run_ring(const int *start, int *history, int width, int steps) {
    __shared__ int cell[RING];
    int t = threadIdx.x;
    int left = (t + RING - 1) % RING, right = (t + 1) % RING;
    int i = blockIdx.x * RING + t;

    cell[t] = start[i];
    __syncthreads();
    for (int step = 0; step < steps; step++) {
        int next = cell[left] ^ (cell[t] | cell[right]);
        __syncthreads();
        cell[t] = next;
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
