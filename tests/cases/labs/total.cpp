// A lab whose blocks each leave a partial sum.
#include <hip/hip_runtime.h>
#include <cmath>
#include <cstdio>
#include <vector>

const int N = 20000;
const int BLOCK = 256; // BLOCK

__global__ void add_up(const float *x, float *parts) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i < N) atomicAdd(&parts[blockIdx.x], x[i]); // FIRST
}

int main() {
    const int blocks = (N + BLOCK - 1) / BLOCK;
    std::vector<float> x(N), parts(blocks);
    double exact = 0, total = 0;
    for (int i = 0; i < N; i++) exact += x[i] = 0.5f + 0.1f * sinf(i);
    float *d_x, *d_parts;
    hipMalloc(&d_x, N * 4), hipMalloc(&d_parts, blocks * 4);
    hipMemcpy(d_x, x.data(), N * 4, hipMemcpyHostToDevice);
    hipMemset(d_parts, 0, blocks * 4);
    add_up<<<blocks, BLOCK>>>(d_x, d_parts);
    hipMemcpy(parts.data(), d_parts, blocks * 4, hipMemcpyDeviceToHost);
    for (float part : parts) total += part;
    printf("After 1 time step: %.3f, error %g\n", total, fabs(total - exact)); // PRINT
    hipFree(d_x), hipFree(d_parts);
}
