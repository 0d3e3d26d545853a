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

const int TILE = 16;

// A block is one wavefront, and computes one tile of c.
__global__ void multiply(const float *a, const float *b, float *c, int rows, int inner, int cols) {
    int line = threadIdx.x % 16, group = threadIdx.x / 16;
    int top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    int col = left + line;

    floats4 sums = {0, 0, 0, 0};
    for (int base = 0; base < inner; base += 4) {
        int k = base + group;
        float from_a = top + line < rows && k < inner ? a[(top + line) * inner + k] : 0;
        float from_b = k < inner && col < cols ? b[k * cols + col] : 0;
        sums = __builtin_amdgcn_mfma_f32_16x16x4f32(from_a, from_b, sums, 0, 0, 0);
    }

    for (int r = 0; r < 4; r++) {
        int row = top + 4 * group + r;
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
    multiply<<<grid, 64>>>(d_a, d_b, d_c, rows, inner, cols);
    CHECK(hipGetLastError());

    CHECK(hipMemcpy(c, d_c, c_bytes, hipMemcpyDeviceToHost));
    CHECK(hipFree(d_a));
    CHECK(hipFree(d_b));
    CHECK(hipFree(d_c));
}
