// Reads one column of a map that has billions of cells.
#include <hip/hip_runtime.h>

// The height of the cell with that row-major index. This function is correct.
__host__ __device__ int terrain(size_t index) {
    return (index ^ (index >> 13) ^ (index >> 29)) & 8191;
}

// TODO: find the two places where the index loses its upper bits.
__device__ int cell_index(int row, int col, int cols) {
    return row * cols + col;
}

__global__ void survey(int *heights, int rows, int cols, int col) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= rows)
        return;
    size_t index = cell_index(row, col, cols);
    heights[row] = terrain(index);
}

void cross_section(int *heights, int rows, int cols, int col) {
    int *d_heights;
    hipMalloc(&d_heights, rows * sizeof(int));
    survey<<<(rows + 255) / 256, 256>>>(d_heights, rows, cols, col);
    hipMemcpy(heights, d_heights, rows * sizeof(int), hipMemcpyDeviceToHost);
    hipFree(d_heights);
}

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <cstdio>
#include <vector>

int main() {
    const int rows = 1000, cols = 9000001, col = 77;
    std::vector<int> heights(rows);
    cross_section(heights.data(), rows, cols, col);
    int wrong = 0;
    size_t index = col;
    for (int row = 0; row < rows; row++, index += cols)
        wrong += heights[row] != terrain(index);
    printf("%s\n", wrong ? "FAILED" : "PASSED");
    return wrong ? 1 : 0;
}
