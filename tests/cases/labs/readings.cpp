// A lab: two kernels fill one buffer in turn, and the host sums what the second leaves. Tests make
// templates and answers of it by editing the marked lines.
#include <hip/hip_runtime.h>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <vector>

#ifndef N
#define N 3000
#endif

__global__ void calibrate(const float *raw, float *level, float gain, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) level[i] = gain * raw[i] + 1; // FIRST
}

__global__ void square(const float *raw, float *level, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) level[i] = raw[i] * raw[i]; // SECOND
}

int main(int count, char **arguments) {
    float gain = count > 1 ? atof(arguments[1]) : 3, start = 0, step = 0.01f;
    if (FILE *file = fopen("step.txt", "r")) {
        if (fscanf(file, "%f", &step) != 1 || scanf("%f", &start) != 1) return 2;
        fclose(file);
    }
    std::vector<float> raw(N), level(N);
    for (int i = 0; i < N; i++) raw[i] = start + step * (i % 700);
    const int block = 256, blocks = (N + block - 1) / block;
    const size_t bytes = N * sizeof(float);
    float *d_raw, *d_level;
    hipMalloc(&d_raw, bytes), hipMalloc(&d_level, bytes); // ALLOCATE
    hipMemcpy(d_raw, raw.data(), bytes, hipMemcpyHostToDevice);
    auto before = std::chrono::steady_clock::now();
    calibrate<<<blocks, block>>>(d_raw, d_level, gain, N); // LAUNCH
    hipMemcpy(level.data(), d_level, bytes, hipMemcpyDeviceToHost); // FETCH
    square<<<blocks, block>>>(d_raw, d_level, N);
    hipMemcpy(level.data(), d_level, bytes, hipMemcpyDeviceToHost);
    double energy = 0;
    for (int i = 0; i < N; i++) energy += level[i]; // SUM
    printf("Blocks of %d\n", block);
    printf("Took %.3f ms\n", (std::chrono::steady_clock::now() - before).count() / 1e6);
    printf("Energy: %.2f\n", energy);
    puts("PASSED");
    hipFree(d_raw), hipFree(d_level);
}
