// Draws the numbers inside the kernel, with a subsequence for each thread.
#include <hip/hip_runtime.h>
#include <hiprand/hiprand_kernel.h>

__global__ void throw_darts(int seed, int n, float *points, int *hits) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    hiprandStatePhilox4_32_10_t state;
    hiprand_init(seed, i, 0, &state);
    float x = points[i] = hiprand_uniform(&state);
    float y = points[n + i] = hiprand_uniform(&state);
    if (x * x + y * y <= 1)
        atomicAdd(hits, 1);
}

void darts(const int *seeds, int runs, int n, float *points, int *hits) {
    size_t bytes = sizeof(float) * runs * 2 * n;
    float *d_points;
    int *d_hits;
    hipMalloc(&d_points, bytes);
    hipMalloc(&d_hits, runs * sizeof(int));
    hipMemset(d_hits, 0, runs * sizeof(int));
    for (int run = 0; run < runs; run++)
        throw_darts<<<(n + 63) / 64, 64>>>(seeds[run], n, d_points + run * 2 * n, d_hits + run);
    hipMemcpy(points, d_points, bytes, hipMemcpyDeviceToHost);
    hipMemcpy(hits, d_hits, runs * sizeof(int), hipMemcpyDeviceToHost);
    hipFree(d_points);
    hipFree(d_hits);
}
