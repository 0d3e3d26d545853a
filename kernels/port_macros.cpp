// Spreads the charges of particles over a ring of cells, with code that CPU and GPU builds share.
#include <hip/hip_runtime.h>

#ifdef __HIPCC__
#define HOST_DEVICE __host__ __device__
#else
#define HOST_DEVICE
#endif

HOST_DEVICE inline void deposit(int *cell, int amount) {
#if defined(__HIP_DEVICE_COMPILE__) || defined(__CUDA_ARCH__)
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
    hipMalloc(&d_grid, cells * sizeof(int));
    hipMalloc(&d_place, n * sizeof(int));
    hipMalloc(&d_charge, n * sizeof(int));
    hipMemset(d_grid, 0, cells * sizeof(int));
    hipMemcpy(d_place, place, n * sizeof(int), hipMemcpyHostToDevice);
    hipMemcpy(d_charge, charge, n * sizeof(int), hipMemcpyHostToDevice);
    spread_all<<<(n + 255) / 256, 256>>>(d_grid, cells, d_place, d_charge, n);
    hipMemcpy(grid, d_grid, cells * sizeof(int), hipMemcpyDeviceToHost);
    hipFree(d_grid);
    hipFree(d_place);
    hipFree(d_charge);
}
