// Finds each runner's place within a heat of 256, with a block for each heat.
#include <hip/hip_runtime.h>

const int HEAT = 256;

__global__ void find_places(const int *times, int *place, int n) {
    int first = blockIdx.x * HEAT;
    int runners = min(HEAT, n - first); // in this block's heat
    int i = first + threadIdx.x;

    __shared__ int heat[HEAT];
    if (i < n)
        heat[threadIdx.x] = times[i];
    __syncthreads();

    if (i < n) {
        int faster = 0;
        for (int j = 0; j < runners; j++)
            faster += heat[j] < heat[threadIdx.x];
        place[i] = 1 + faster;
    }
}

void heat_places(const int *times, int *place, int n) {
    size_t bytes = n * sizeof(int);
    int *d_times, *d_place;
    hipMalloc(&d_times, bytes);
    hipMalloc(&d_place, bytes);
    hipMemcpy(d_times, times, bytes, hipMemcpyHostToDevice);
    find_places<<<(n + HEAT - 1) / HEAT, HEAT>>>(d_times, d_place, n);
    hipMemcpy(place, d_place, bytes, hipMemcpyDeviceToHost);
    hipFree(d_times);
    hipFree(d_place);
}
