// The matrix product c = a b, where a is rows x inner and b is inner x cols.
#include <hip/hip_runtime.h>

#ifndef TILE
#define TILE 16
#endif

__global__ void multiply(const float *a, const float *b, float *c, int rows, int inner, int cols) {
    int x = threadIdx.x, y = threadIdx.y;
    int row = blockIdx.y * TILE + y, col = blockIdx.x * TILE + x;
    float sum = 0;

    __shared__ float left[TILE * TILE], right[TILE * TILE];
    for (int done = 0; done < inner; done += TILE) {
        int depth = min(TILE, inner - done);
        __syncthreads();
        if (row < rows && x < depth)
            left[y * TILE + x] = a[row * inner + done + x];
        if (col < cols && y < depth)
            right[y * TILE + x] = b[(done + y) * cols + col];
        __syncthreads();
        for (int k = 0; k < depth && row < rows && col < cols; k++)
            sum += left[y * TILE + k] * right[k * TILE + x];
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
