// Spreads the charges of particles over a ring of cells, with code that CPU and GPU builds share.
// TODO: this is working CUDA. Port it, and read each #if with care.
#include <cuda_runtime.h>

#ifdef __CUDACC__
#define HOST_DEVICE __host__ __device__
#else
#define HOST_DEVICE
#endif

HOST_DEVICE inline void deposit(int *cell, int amount) {
#ifdef __CUDA_ARCH__
    atomicAdd(cell, amount);
#else
    *cell += amount; // the CPU has one thread
#endif
}

// Half of the charge goes to the particle's own cell, and the rest to the next.
HOST_DEVICE inline void spread_one(int *grid, int cells, int place, int charge) {
    deposit(&grid[place], charge / 2);
    deposit(&grid[(place + 1) % cells], charge - charge / 2);
}

__global__ void spread_all(int *grid, int cells, const int *place, const int *charge, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        spread_one(grid, cells, place[i], charge[i]);
}

void spread_on_cpu(int *grid, int cells, const int *place, const int *charge, int n) {
    for (int i = 0; i < n; i++)
        spread_one(grid, cells, place[i], charge[i]);
}

void spread(int *grid, int cells, const int *place, const int *charge, int n) {
    int *d_grid, *d_place, *d_charge;
    cudaMalloc(&d_grid, cells * sizeof(int));
    cudaMalloc(&d_place, n * sizeof(int));
    cudaMalloc(&d_charge, n * sizeof(int));
    cudaMemset(d_grid, 0, cells * sizeof(int));
    cudaMemcpy(d_place, place, n * sizeof(int), cudaMemcpyHostToDevice);
    cudaMemcpy(d_charge, charge, n * sizeof(int), cudaMemcpyHostToDevice);
    spread_all<<<(n + 255) / 256, 256>>>(d_grid, cells, d_place, d_charge, n);
    cudaMemcpy(grid, d_grid, cells * sizeof(int), cudaMemcpyDeviceToHost);
    cudaFree(d_grid);
    cudaFree(d_place);
    cudaFree(d_charge);
}

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <cstdio>
#include <vector>

int main() {
    const int n = 5003, cells = 37;
    std::vector<int> place(n), charge(n), grid(cells), expected(cells);
    for (int i = 0; i < n; i++) {
        place[i] = i * i % cells;
        charge[i] = 1 + i % 9;
    }
    spread(grid.data(), cells, place.data(), charge.data(), n);
    spread_on_cpu(expected.data(), cells, place.data(), charge.data(), n);
    int wrong = grid != expected;
    printf("%s\n", wrong ? "FAILED" : "PASSED");
    return wrong ? 1 : 0;
}
