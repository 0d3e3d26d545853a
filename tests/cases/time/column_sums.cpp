// Times sums over a matrix with events. With -DBY_ROWS, neighbouring threads read far apart.
#include <cstdio>
#include <hip/hip_runtime.h>

constexpr int LENGTH = 256;

__global__ void sums(float *out, const float *matrix, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
    for (int k = 0; k < LENGTH; k++)
#ifdef BY_ROWS
        sum += matrix[i * LENGTH + k];
#else
        sum += matrix[k * count + i];
#endif
    out[i] = sum;
}

int main() {
    const int count = 1 << 15;
    float *matrix, *out, milliseconds;
    hipEvent_t start, stop;
    hipMalloc(&matrix, count * LENGTH * sizeof *matrix);
    hipMalloc(&out, count * sizeof *out);
    hipMemset(matrix, 0, count * LENGTH * sizeof *matrix);
    hipEventCreate(&start);
    hipEventCreate(&stop);
    hipEventRecord(start);
    sums<<<count / 256, 256>>>(out, matrix, count);
    hipEventRecord(stop);
    hipEventSynchronize(stop);
    hipEventElapsedTime(&milliseconds, start, stop);
    printf("%g\n", milliseconds / 1000);
    hipEventDestroy(start);
    hipEventDestroy(stop);
    hipFree(out);
    hipFree(matrix);
}
