// Throws random darts at the unit square, and counts those inside the quarter circle.
#include <hip/hip_runtime.h>
#include <hiprand/hiprand.h>

// Dart i is at (points[i], points[n + i]).
__global__ void count_hits(const float *points, int n, int *hits) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && points[i] * points[i] + points[n + i] * points[n + i] <= 1)
        atomicAdd(hits, 1);
}

void throw_darts(int seed, int n, float *d_points, int *d_hits) {
    hiprandGenerator_t generator;
    hiprandCreateGenerator(&generator, HIPRAND_RNG_PSEUDO_PHILOX4_32_10);
    hiprandSetPseudoRandomGeneratorSeed(generator, seed);
    hiprandGenerateUniform(generator, d_points, 2 * n);
    count_hits<<<(n + 255) / 256, 256>>>(d_points, n, d_hits);
    hiprandDestroyGenerator(generator);
}

// One run for each seed. Each has 2 * n numbers in points, and one count in hits.
void darts(const int *seeds, int runs, int n, float *points, int *hits) {
    size_t bytes = sizeof(float) * runs * 2 * n;
    float *d_points;
    int *d_hits;
    hipMalloc(&d_points, bytes);
    hipMalloc(&d_hits, runs * sizeof(int));
    hipMemset(d_hits, 0, runs * sizeof(int));
    for (int run = 0; run < runs; run++)
        throw_darts(seeds[run], n, d_points + run * 2 * n, d_hits + run);
    hipMemcpy(points, d_points, bytes, hipMemcpyDeviceToHost);
    hipMemcpy(hits, d_hits, runs * sizeof(int), hipMemcpyDeviceToHost);
    hipFree(d_points);
    hipFree(d_hits);
}
