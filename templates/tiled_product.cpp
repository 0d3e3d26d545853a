// The matrix product c = a b, where a is rows x inner and b is inner x cols.
#include <hip/hip_runtime.h>

#ifndef TILE
#define TILE 16
#endif

__global__ void multiply(const float *a, const float *b, float *c, int rows, int inner, int cols) {
    int x = threadIdx.x, y = threadIdx.y;
    int row = blockIdx.y * TILE + y, col = blockIdx.x * TILE + x;
    float sum = 0;

    // TODO: work out the same sum from tiles in shared memory.
    if (row < rows && col < cols)
        for (int k = 0; k < inner; k++)
            sum += a[row * inner + k] * b[k * cols + col];

    if (row < rows && col < cols)
        c[row * cols + col] = sum;
}

void tiled_product(const float *a, const float *b, float *c, int rows, int inner, int cols) {
    float *d_a;
    hipMalloc(&d_a, rows * inner * sizeof(float));
    hipMemcpy(d_a, a, rows * inner * sizeof(float), hipMemcpyHostToDevice);
    float *d_b;
    hipMalloc(&d_b, inner * cols * sizeof(float));
    hipMemcpy(d_b, b, inner * cols * sizeof(float), hipMemcpyHostToDevice);
    float *d_c;
    hipMalloc(&d_c, rows * cols * sizeof(float));

    dim3 grid((cols + TILE - 1) / TILE, (rows + TILE - 1) / TILE);
    multiply<<<grid, dim3(TILE, TILE)>>>(d_a, d_b, d_c, rows, inner, cols);

    hipMemcpy(c, d_c, rows * cols * sizeof(float), hipMemcpyDeviceToHost);
    hipFree(d_a);
    hipFree(d_b);
    hipFree(d_c);
}

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <cstdio>
#include <vector>

int main() {
    const int rows = 19, inner = 37, cols = 23;
    std::vector<float> a(rows * inner), b(inner * cols), c(rows * cols);
    for (int i = 0; i < rows * inner; i++)
        a[i] = i % 7 - 2;
    for (int i = 0; i < inner * cols; i++)
        b[i] = i % 5 - 1;
    tiled_product(a.data(), b.data(), c.data(), rows, inner, cols);
    int wrong = 0;
    for (int i = 0; i < rows * cols; i++) {
        float sum = 0;
        for (int k = 0; k < inner; k++)
            sum += a[i / cols * inner + k] * b[k * cols + i % cols];
        wrong += c[i] != sum;
    }
    printf("%s\n", wrong ? "FAILED" : "PASSED");
    return wrong ? 1 : 0;
}
