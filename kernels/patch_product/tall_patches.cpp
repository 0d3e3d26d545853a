// The matrix product c = a b, where a is rows x inner and b is inner x cols.
#include <hip/hip_runtime.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>

#define CHECK(call)                                                                         \
    do {                                                                                    \
        hipError_t status_ = (call);                                                        \
        if (status_ != hipSuccess) {                                                        \
            fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, hipGetErrorString(status_)); \
            exit(1);                                                                        \
        }                                                                                   \
    } while (0)

const int TILE = 64, DEPTH = 8, THREADS = 128;

// Each thread has 8 x 4 neighbouring elements.
__global__ void multiply(const float *a, const float *b, float *c, int rows, int inner, int cols) {
    __shared__ float of_a[TILE][DEPTH], of_b[DEPTH][TILE];
    int top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    int down = threadIdx.x / 16 * 8, across = threadIdx.x % 16 * 4;
    float sum[8][4] = {};
    for (int base = 0; base < inner; base += DEPTH) {
        __syncthreads();
        for (int at = threadIdx.x; at < TILE * DEPTH; at += THREADS) {
            int row = top + at / DEPTH, k = base + at % DEPTH;
            of_a[at / DEPTH][at % DEPTH] = row < rows && k < inner ? a[row * inner + k] : 0;
            int col = left + at % TILE;
            k = base + at / TILE;
            of_b[at / TILE][at % TILE] = col < cols && k < inner ? b[k * cols + col] : 0;
        }
        __syncthreads();
        for (int k = 0; k < DEPTH; k++)
            for (int i = 0; i < 8; i++)
                for (int j = 0; j < 4; j++)
                    sum[i][j] += of_a[down + i][k] * of_b[k][across + j];
    }
    for (int i = 0; i < 8; i++)
        for (int j = 0; j < 4; j++)
            if (top + down + i < rows && left + across + j < cols)
                c[(top + down + i) * cols + left + across + j] = sum[i][j];
}

// All three matrices are row-major, and in host memory.
void patch_product(const float *a, const float *b, float *c, int rows, int inner, int cols) {
    size_t a_bytes = sizeof(float) * rows * inner, b_bytes = sizeof(float) * inner * cols;
    size_t c_bytes = sizeof(float) * rows * cols;
    float *d_a, *d_b;
    float *d_c;
    CHECK(hipMalloc(&d_a, a_bytes));
    CHECK(hipMalloc(&d_b, b_bytes));
    CHECK(hipMalloc(&d_c, c_bytes));
    CHECK(hipMemcpy(d_a, a, a_bytes, hipMemcpyHostToDevice));
    CHECK(hipMemcpy(d_b, b, b_bytes, hipMemcpyHostToDevice));

    dim3 grid((cols + TILE - 1) / TILE, (rows + TILE - 1) / TILE);
    multiply<<<grid, THREADS>>>(d_a, d_b, d_c, rows, inner, cols);
    CHECK(hipGetLastError());

    CHECK(hipMemcpy(c, d_c, c_bytes, hipMemcpyDeviceToHost));
    CHECK(hipFree(d_a));
    CHECK(hipFree(d_b));
    CHECK(hipFree(d_c));
}
