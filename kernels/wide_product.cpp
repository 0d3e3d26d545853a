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

__device__ void add_scaled(float4 &sum, float factor, float4 values) {
    sum.x += factor * values.x;
    sum.y += factor * values.y;
    sum.z += factor * values.z;
    sum.w += factor * values.w;
}

__global__ void multiply(const float *a, const float *b, float *c, int rows, int inner, int cols) {
    __shared__ float4 of_a[TILE][DEPTH / 4], of_b[DEPTH][TILE / 4];
    int x = threadIdx.x, y = threadIdx.y, t = y * SIDE + x;
    int top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    float4 sum[PATCH];
    for (int i = 0; i < PATCH; i++)
        sum[i] = make_float4(0, 0, 0, 0);

    for (int base = 0; base < inner; base += DEPTH) {
        of_a[t / 4][t % 4] = four_at(a, top + t / 4, base + 4 * (t % 4), rows, inner);
        of_b[y][x] = four_at(b, base + y, left + 4 * x, inner, cols);
        __syncthreads(); // the tiles are full

        for (int q = 0; q < DEPTH / 4; q++) {
            float4 b0 = of_b[4 * q][x], b1 = of_b[4 * q + 1][x];
            float4 b2 = of_b[4 * q + 2][x], b3 = of_b[4 * q + 3][x];
            for (int i = 0; i < PATCH; i++) {
                float4 from_a = of_a[y + SIDE * i][q];
                add_scaled(sum[i], from_a.x, b0);
                add_scaled(sum[i], from_a.y, b1);
                add_scaled(sum[i], from_a.z, b2);
                add_scaled(sum[i], from_a.w, b3);
            }
        }
        __syncthreads(); // and no longer needed
    }

    for (int i = 0; i < PATCH; i++) {
        int row = top + y + SIDE * i, col = left + 4 * x;
        if (row < rows && col < cols)
            *reinterpret_cast<float4 *>(c + row * cols + col) = sum[i];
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
