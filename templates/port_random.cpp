// Throws random darts at the unit square, and counts those inside the quarter circle.
// TODO 1: this is working CUDA. Port it to HIP and hipRAND.
// By hand: hiptutor run port_random.cpp -lhiprand
#include <cuda_runtime.h>
#include <curand.h>

// Dart i is at (points[i], points[n + i]).
__global__ void count_hits(const float *points, int n, int *hits) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && points[i] * points[i] + points[n + i] * points[n + i] <= 1)
        atomicAdd(hits, 1);
}

void throw_darts(int seed, int n, float *d_points, int *d_hits) {
    curandGenerator_t generator;
    curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_PHILOX4_32_10);
    // TODO 2: every run throws the same darts. Make them depend on the seed.
    curandGenerateUniform(generator, d_points, 2 * n);
    count_hits<<<(n + 255) / 256, 256>>>(d_points, n, d_hits);
    curandDestroyGenerator(generator);
}

// One run for each seed. Each has 2 * n numbers in points, and one count in hits.
void darts(const int *seeds, int runs, int n, float *points, int *hits) {
    size_t bytes = sizeof(float) * runs * 2 * n;
    float *d_points;
    int *d_hits;
    cudaMalloc(&d_points, bytes);
    cudaMalloc(&d_hits, runs * sizeof(int));
    cudaMemset(d_hits, 0, runs * sizeof(int));
    for (int run = 0; run < runs; run++)
        throw_darts(seeds[run], n, d_points + run * 2 * n, d_hits + run);
    cudaMemcpy(points, d_points, bytes, cudaMemcpyDeviceToHost);
    cudaMemcpy(hits, d_hits, runs * sizeof(int), cudaMemcpyDeviceToHost);
    cudaFree(d_points);
    cudaFree(d_hits);
}

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <cmath>
#include <cstdio>
#include <vector>

int main() {
    const int runs = 3, n = 20000, seeds[runs] = {7, 8, 7};
    std::vector<float> points(runs * 2 * n);
    int hits[runs];
    darts(seeds, runs, n, points.data(), hits);
    int wrong = points[0] == points[2 * n] || points[0] != points[4 * n];
    for (int run = 0; run < runs; run++) {
        printf("seed %d: pi is about %.3f\n", seeds[run], 4.0 * hits[run] / n);
        wrong += !(std::fabs(4.0 * hits[run] / n - 3.1416) < 0.08);
    }
    printf("%s\n", wrong ? "FAILED" : "PASSED");
    return wrong ? 1 : 0;
}
