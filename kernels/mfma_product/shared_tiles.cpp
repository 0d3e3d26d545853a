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

using floats4 = float __attribute__((ext_vector_type(4)));

const int TILE = 32;

// Four wavefronts share tiles of a and b, and each computes a quarter of the tile of c.
__global__ void multiply(const float *a, const float *b, float *c, int rows, int inner, int cols) {
    __shared__ float of_a[TILE][TILE + 1], of_b[TILE][TILE];
    int wave = threadIdx.x / 64, lane = threadIdx.x % 64;
    int top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    int down = wave / 2 * 16, across = wave % 2 * 16;
    floats4 sums = {};
    for (int base = 0; base < inner; base += TILE) {
        for (int y = threadIdx.x / TILE, x = threadIdx.x % TILE; y < TILE; y += 8) {
            of_a[y][x] = top + y < rows && base + x < inner ? a[(top + y) * inner + base + x] : 0;
            of_b[y][x] = base + y < inner && left + x < cols ? b[(base + y) * cols + left + x] : 0;
        }
        __syncthreads();
        for (int k = 0; k < TILE; k += 4)
            sums = __builtin_amdgcn_mfma_f32_16x16x4f32(of_a[down + lane % 16][k + lane / 16],
                                                        of_b[k + lane / 16][across + lane % 16],
                                                        sums, 0, 0, 0);
        __syncthreads();
    }
    for (int r = 0; r < 4; r++) {
        int row = top + down + lane / 16 * 4 + r, col = left + across + lane % 16;
        if (row < rows && col < cols)
            c[row * cols + col] = sums[r];
    }
}

// All three matrices are row-major, and in host memory.
void mfma_product(const float *a, const float *b, float *c, int rows, int inner, int cols) {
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
    multiply<<<grid, 256>>>(d_a, d_b, d_c, rows, inner, cols);
    CHECK(hipGetLastError());

    CHECK(hipMemcpy(c, d_c, c_bytes, hipMemcpyDeviceToHost));
    CHECK(hipFree(d_a));
    CHECK(hipFree(d_b));
    CHECK(hipFree(d_c));
}
