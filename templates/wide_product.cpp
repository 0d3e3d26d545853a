// The matrix product c = a b, where a is rows x inner and b is inner x cols.
// inner and cols are multiples of 4.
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

const int SIDE = 16;           // a block is SIDE x SIDE threads
const int PATCH = 4;           // a thread computes PATCH x PATCH elements of c
const int TILE = SIDE * PATCH; // and a block TILE x TILE
const int DEPTH = 16;          // the step along the inner dimension

__global__ void multiply(const float *a, const float *b, float *c, int rows, int inner, int cols) {
    __shared__ float of_a[DEPTH][TILE + 1]; // transposed, and padded against bank conflicts
    __shared__ float of_b[DEPTH][TILE];
    int x = threadIdx.x, y = threadIdx.y;
    int top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    float sum[PATCH][PATCH] = {};

    for (int base = 0; base < inner; base += DEPTH) {
        for (int i = 0; i < PATCH; i++) {
            int row = top + y + SIDE * i, col = left + x + SIDE * i;
            of_a[x][y + SIDE * i] = row < rows && base + x < inner ? a[row * inner + base + x] : 0;
            of_b[y][x + SIDE * i] = base + y < inner && col < cols ? b[(base + y) * cols + col] : 0;
        }
        __syncthreads(); // the tiles are full

        for (int k = 0; k < DEPTH; k++) {
            float from_a[PATCH], from_b[PATCH];
            for (int i = 0; i < PATCH; i++) {
                from_a[i] = of_a[k][y + SIDE * i];
                from_b[i] = of_b[k][x + SIDE * i];
            }
            for (int i = 0; i < PATCH; i++)
                for (int j = 0; j < PATCH; j++)
                    sum[i][j] += from_a[i] * from_b[j];
        }
        __syncthreads(); // and no longer needed
    }

    for (int i = 0; i < PATCH; i++)
        for (int j = 0; j < PATCH; j++) {
            int row = top + y + SIDE * i, col = left + x + SIDE * j;
            if (row < rows && col < cols)
                c[row * cols + col] = sum[i][j];
        }
}

// All three matrices are row-major, and in host memory.
void wide_product(const float *a, const float *b, float *c, int rows, int inner, int cols) {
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
    multiply<<<grid, dim3(SIDE, SIDE)>>>(d_a, d_b, d_c, rows, inner, cols);
    CHECK(hipGetLastError());

    CHECK(hipMemcpy(c, d_c, c_bytes, hipMemcpyDeviceToHost));
    CHECK(hipFree(d_a));
    CHECK(hipFree(d_b));
    CHECK(hipFree(d_c));
}
