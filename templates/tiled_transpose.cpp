// Transposes a matrix: in has rows x cols elements, and out has cols x rows.
#include <hip/hip_runtime.h>

const int TILE = 16;

__global__ void flip(const float *in, float *out, int rows, int cols) {
    int top = blockIdx.y * TILE, left = blockIdx.x * TILE; // this block's corner in `in`
    int x = threadIdx.x, y = threadIdx.y;
    // TODO: go through a shared tile, so that x runs along a row of `out` too.
    if (top + y < rows && left + x < cols)
        out[(left + x) * rows + top + y] = in[(top + y) * cols + left + x];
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

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <cstdio>
#include <vector>

int main() {
    const int rows = 37, cols = 53;
    std::vector<float> in(rows * cols), out(rows * cols);
    for (int i = 0; i < rows * cols; i++)
        in[i] = i;
    tiled_transpose(in.data(), out.data(), rows, cols);
    int wrong = 0;
    for (int i = 0; i < rows * cols; i++)
        wrong += out[i % cols * rows + i / cols] != in[i];
    printf("%s\n", wrong ? "FAILED" : "PASSED");
    return wrong ? 1 : 0;
}
