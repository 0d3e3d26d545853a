// Transposes a matrix: in has rows x cols elements, and out has cols x rows.
#include <hip/hip_runtime.h>

const int TILE = 16;

__global__ void flip(const float *in, float *out, int rows, int cols) {
    int top = blockIdx.y * TILE, left = blockIdx.x * TILE; // this block's corner in `in`
    int x = threadIdx.x, y = threadIdx.y;
    __shared__ float turned[TILE][TILE + 1];
    turned[x][y] = in[min(top + y, rows - 1) * cols + min(left + x, cols - 1)];
    __syncthreads();
    int row = left + y, col = top + x;
    if (row < cols && col < rows)
        out[row * rows + col] = turned[y][x];
}

void tiled_transpose(const float *in, float *out, int rows, int cols) {
    float *d_in;
    hipMalloc(&d_in, rows * cols * sizeof(float));
    hipMemcpy(d_in, in, rows * cols * sizeof(float), hipMemcpyHostToDevice);
    float *d_out;
    hipMalloc(&d_out, rows * cols * sizeof(float));

    dim3 grid((cols + TILE - 1) / TILE, (rows + TILE - 1) / TILE);
    flip<<<grid, dim3(TILE, TILE)>>>(d_in, d_out, rows, cols);

    hipMemcpy(out, d_out, rows * cols * sizeof(float), hipMemcpyDeviceToHost);
    hipFree(d_in);
    hipFree(d_out);
}
