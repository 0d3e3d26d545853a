// The matrix product c = a b, where a is rows x inner, and bt is b transposed: cols x inner.
// a and bt hold the bits of halves. inner is a multiple of 4.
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
using halves4 = _Float16 __attribute__((ext_vector_type(4)));

const int PATCH = 2; // a wavefront computes PATCH x PATCH pieces of 16 x 16
const int TILE = 16 * PATCH;

// Four neighbours in a row of a or bt, or zeros if they are outside it.
__device__ halves4 four_at(const _Float16 *matrix, int row, int k, int height, int inner) {
    if (row < height && k < inner)
        return *reinterpret_cast<const halves4 *>(matrix + row * inner + k);
    return halves4{0, 0, 0, 0};
}

// A block is one wavefront.
__global__ void multiply(const _Float16 *a, const _Float16 *bt, float *c, int rows, int inner,
                         int cols) {
    int line = threadIdx.x % 16, group = threadIdx.x / 16;
    int top = blockIdx.y * TILE, left = blockIdx.x * TILE;

    floats4 sums[PATCH][PATCH] = {};
    for (int base = 0; base < inner; base += 16) {
        halves4 from_a[PATCH], from_b[PATCH];
        for (int i = 0; i < PATCH; i++) {
            from_a[i] = four_at(a, top + 16 * i + line, base + 4 * group, rows, inner);
            from_b[i] = four_at(bt, left + 16 * i + line, base + 4 * group, cols, inner);
        }
        for (int i = 0; i < PATCH; i++)
            for (int j = 0; j < PATCH; j++)
                sums[i][j] = __builtin_amdgcn_mfma_f32_16x16x16f16(from_a[i], from_b[j], sums[i][j],
                                                                   0, 0, 0);
    }

    for (int i = 0; i < PATCH; i++)
        for (int j = 0; j < PATCH; j++)
            for (int r = 0; r < 4; r++) {
                int row = top + 16 * i + 4 * group + r, col = left + 16 * j + line;
                if (row < rows && col < cols)
                    c[row * cols + col] = sums[i][j][r];
            }
}

// All three matrices are row-major, and in host memory.
void mfma_half_product(const uint16_t *a, const uint16_t *bt, float *c, int rows, int inner,
                       int cols) {
    size_t a_bytes = sizeof(_Float16) * rows * inner, bt_bytes = sizeof(_Float16) * inner * cols;
    size_t c_bytes = sizeof(float) * rows * cols;
    _Float16 *d_a, *d_bt;
    float *d_c;
    CHECK(hipMalloc(&d_a, a_bytes));
    CHECK(hipMalloc(&d_bt, bt_bytes));
    CHECK(hipMalloc(&d_c, c_bytes));
    CHECK(hipMemcpy(d_a, a, a_bytes, hipMemcpyHostToDevice));
    CHECK(hipMemcpy(d_bt, bt, bt_bytes, hipMemcpyHostToDevice));

    dim3 grid((cols + TILE - 1) / TILE, (rows + TILE - 1) / TILE);
    multiply<<<grid, 64>>>(d_a, d_bt, d_c, rows, inner, cols);
    CHECK(hipGetLastError());

    CHECK(hipMemcpy(c, d_c, c_bytes, hipMemcpyDeviceToHost));
    CHECK(hipFree(d_a));
    CHECK(hipFree(d_bt));
    CHECK(hipFree(d_c));
}
