// Finds each row's top score, and how many players share it.
// TODO: this is working CUDA. Port it so that it is right for wavefronts of 64 lanes too.
#include <cuda_runtime.h>

#include <climits>

// One warp for each row.
__global__ void top_of_row(const int *scores, int *best, int *ties, int rows, int cols) {
    int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
    int lane = threadIdx.x % 32;
    if (row >= rows)
        return;

    int top = INT_MIN;
    for (int col = lane; col < cols; col += 32)
        top = max(top, scores[row * cols + col]);
    for (int offset = 16; offset > 0; offset /= 2)
        top = max(top, __shfl_down_sync(0xffffffff, top, offset));
    top = __shfl_sync(0xffffffff, top, 0);

    int count = 0;
    for (int first = 0; first < cols; first += 32) {
        int col = first + lane;
        unsigned votes = __ballot_sync(0xffffffff, col < cols && scores[row * cols + col] == top);
        count += __popc(votes);
    }
    if (lane == 0) {
        best[row] = top;
        ties[row] = count;
    }
}

void top_scores(const int *scores, int *best, int *ties, int rows, int cols) {
    int *d_scores, *d_best, *d_ties;
    cudaMalloc(&d_scores, sizeof(int) * rows * cols);
    cudaMalloc(&d_best, sizeof(int) * rows);
    cudaMalloc(&d_ties, sizeof(int) * rows);
    cudaMemcpy(d_scores, scores, sizeof(int) * rows * cols, cudaMemcpyHostToDevice);

    int rows_in_block = 256 / 32;
    int blocks = (rows + rows_in_block - 1) / rows_in_block;
    top_of_row<<<blocks, 256>>>(d_scores, d_best, d_ties, rows, cols);

    cudaMemcpy(best, d_best, sizeof(int) * rows, cudaMemcpyDeviceToHost);
    cudaMemcpy(ties, d_ties, sizeof(int) * rows, cudaMemcpyDeviceToHost);
    cudaFree(d_scores);
    cudaFree(d_best);
    cudaFree(d_ties);
}

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <cstdio>
#include <vector>

int main() {
    const int rows = 21, cols = 100;
    std::vector<int> scores(rows * cols), best(rows), ties(rows);
    for (int i = 0; i < rows * cols; i++)
        scores[i] = i / cols + i % 20;
    top_scores(scores.data(), best.data(), ties.data(), rows, cols);
    int wrong = 0;
    for (int row = 0; row < rows; row++)
        wrong += best[row] != row + 19 || ties[row] != 5;
    printf("%s\n", wrong ? "FAILED" : "PASSED");
    return wrong ? 1 : 0;
}
