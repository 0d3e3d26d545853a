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

using floats16 = float __attribute__((ext_vector_type(16)));
using halves4 = _Float16 __attribute__((ext_vector_type(4)));

const int TILE = 32;

// Four neighbours in a row of a or bt, or zeros if they are outside it.
__device__ halves4 four_at(const _Float16 *matrix, int row, int k, int height, int inner) {
    if (row < height && k < inner)
        return *reinterpret_cast<const halves4 *>(matrix + row * inner + k);
    return halves4{0, 0, 0, 0};
}

__global__ void multiply(const _Float16 *a, const _Float16 *bt, float *c, int rows, int inner,
                         int cols) {
    int line = threadIdx.x % 32, side = threadIdx.x / 32;
    int top = blockIdx.y * TILE, col = blockIdx.x * TILE + line;
    floats16 sums = {};
    for (int base = 0; base < inner; base += 8) {
        halves4 from_a = four_at(a, top + line, base + 4 * side, rows, inner);
        halves4 from_b = four_at(bt, col, base + 4 * side, cols, inner);
        sums = __builtin_amdgcn_mfma_f32_32x32x8f16(from_a, from_b, sums, 0, 0, 0);
    }
    for (int r = 0; r < 16; r++) {
        int row = top + r / 4 * 8 + 4 * side + r % 4;
        if (row < rows && col < cols)
            c[row * cols + col] = sums[r];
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
