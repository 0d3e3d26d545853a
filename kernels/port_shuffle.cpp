// Finds each row's top score, and how many players share it.
#include <hip/hip_runtime.h>

#include <climits>

// One wavefront for each row.
__global__ void top_of_row(const int *scores, int *best, int *ties, int rows, int cols) {
    int row = (blockIdx.x * blockDim.x + threadIdx.x) / warpSize;
    int lane = threadIdx.x % warpSize;
    if (row >= rows)
        return;

    int top = INT_MIN;
    for (int col = lane; col < cols; col += warpSize)
        top = max(top, scores[row * cols + col]);
    for (int offset = warpSize / 2; offset > 0; offset /= 2)
        top = max(top, __shfl_down(top, offset));
    top = __shfl(top, 0);

    int count = 0;
    for (int first = 0; first < cols; first += warpSize) {
        int col = first + lane;
        unsigned long long votes = __ballot(col < cols && scores[row * cols + col] == top);
        count += __popcll(votes);
    }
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

    hipDeviceProp_t device;
    hipGetDeviceProperties(&device, 0);
    int rows_in_block = 256 / device.warpSize;
    int blocks = (rows + rows_in_block - 1) / rows_in_block;
    top_of_row<<<blocks, 256>>>(d_scores, d_best, d_ties, rows, cols);

    hipMemcpy(best, d_best, sizeof(int) * rows, hipMemcpyDeviceToHost);
    hipMemcpy(ties, d_ties, sizeof(int) * rows, hipMemcpyDeviceToHost);
    hipFree(d_scores);
    hipFree(d_best);
    hipFree(d_ties);
}
