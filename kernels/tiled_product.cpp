// The matrix product c = a b, where a is rows x inner and b is inner x cols.
#include <hip/hip_runtime.h>

#ifndef TILE
#define TILE 16
#endif

__global__ void multiply(const float *a, const float *b, float *c, int rows, int inner, int cols) {
    int x = threadIdx.x, y = threadIdx.y;
    int row = blockIdx.y * TILE + y, col = blockIdx.x * TILE + x;
    float sum = 0;

    __shared__ float of_a[TILE][TILE], of_b[TILE][TILE];
    for (int base = 0; base < inner; base += TILE) {
        of_a[y][x] = row < rows && base + x < inner ? a[row * inner + base + x] : 0;
        of_b[y][x] = base + y < inner && col < cols ? b[(base + y) * cols + col] : 0;
        __syncthreads(); // the tiles are full
        for (int k = 0; k < TILE; k++)
            sum += of_a[y][k] * of_b[k][x];
        __syncthreads(); // and no longer needed
    }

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
