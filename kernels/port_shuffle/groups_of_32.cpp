// Keeps groups of 32 lanes on any GPU, with the width argument and a sum in place of the ballot.
#include <hip/hip_runtime.h>

#include <climits>

// 32 lanes for each row.
__global__ void top_of_row(const int *scores, int *best, int *ties, int rows, int cols) {
    int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
    int lane = threadIdx.x % 32;
    if (row >= rows)
        return;

    int top = INT_MIN;
    for (int col = lane; col < cols; col += 32)
        top = max(top, scores[row * cols + col]);
    for (int offset = 16; offset > 0; offset /= 2)
        top = max(top, __shfl_xor(top, offset, 32));

    int count = 0;
    for (int col = lane; col < cols; col += 32)
        count += scores[row * cols + col] == top;
    for (int offset = 16; offset > 0; offset /= 2)
        count += __shfl_down(count, offset, 32);
    if (lane == 0) {
        best[row] = top;
        ties[row] = count;
    }
}

void top_scores(const int *scores, int *best, int *ties, int rows, int cols) {
    int *d_scores, *d_best, *d_ties;
    hipMalloc(&d_scores, sizeof(int) * rows * cols);
    hipMalloc(&d_best, sizeof(int) * rows);
    hipMalloc(&d_ties, sizeof(int) * rows);
    hipMemcpy(d_scores, scores, sizeof(int) * rows * cols, hipMemcpyHostToDevice);

    int rows_in_block = 256 / 32;
    int blocks = (rows + rows_in_block - 1) / rows_in_block;
    top_of_row<<<blocks, 256>>>(d_scores, d_best, d_ties, rows, cols);

    hipMemcpy(best, d_best, sizeof(int) * rows, hipMemcpyDeviceToHost);
    hipMemcpy(ties, d_ties, sizeof(int) * rows, hipMemcpyDeviceToHost);
    hipFree(d_scores);
    hipFree(d_best);
    hipFree(d_ties);
}
