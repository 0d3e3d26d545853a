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

// Four neighbours in a row of a matrix, or zeros if they are outside it.
__device__ float4 four_at(const float *matrix, int row, int col, int height, int width) {
    if (row < height && col < width)
        return *reinterpret_cast<const float4 *>(matrix + row * width + col);
    return make_float4(0, 0, 0, 0);
}

__global__ void multiply(const float *a, const float *b, float *c, int rows, int inner, int cols) {
    alignas(16) __shared__ float of_a[DEPTH][TILE + 4];
    __shared__ float4 of_b[DEPTH][TILE / 4];
    int x = threadIdx.x, y = threadIdx.y, t = y * SIDE + x;
    int top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    float sum[4][4] = {};
    for (int base = 0; base < inner; base += DEPTH) {
        int row = t / 4, first = t % 4 * 4;
        float4 four = four_at(a, top + row, base + first, rows, inner);
        of_a[first][row] = four.x;
        of_a[first + 1][row] = four.y;
        of_a[first + 2][row] = four.z;
        of_a[first + 3][row] = four.w;
        of_b[y][x] = four_at(b, base + y, left + 4 * x, inner, cols);
        __syncthreads();
        for (int k = 0; k < DEPTH; k++) {
            float4 u = *reinterpret_cast<float4 *>(&of_a[k][4 * y]), v = of_b[k][x];
            float down[4] = {u.x, u.y, u.z, u.w}, across[4] = {v.x, v.y, v.z, v.w};
            for (int i = 0; i < 4; i++)
                for (int j = 0; j < 4; j++)
                    sum[i][j] += down[i] * across[j];
        }
        __syncthreads();
    }
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++)
            if (top + 4 * y + i < rows && left + 4 * x < cols)
                c[(top + 4 * y + i) * cols + left + 4 * x + j] = sum[i][j];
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
