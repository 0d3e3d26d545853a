// Reads one column of a map that has billions of cells.
#include <hip/hip_runtime.h>

// The height of the cell with that row-major index. This function is correct.
__host__ __device__ int terrain(size_t index) {
    return (index ^ (index >> 13) ^ (index >> 29)) & 8191;
}

__device__ size_t cell_index(int row, int col, int cols) {
    return (size_t)row * cols + col;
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
