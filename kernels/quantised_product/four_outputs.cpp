// Each thread keeps two by two outputs, and the tiles are stored transposed.
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <hip/hip_runtime.h>

#define CHECK(call)                                                                         \
    do {                                                                                    \
        hipError_t status_ = (call);                                                        \
        if (status_ != hipSuccess) {                                                        \
            fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, hipGetErrorString(status_)); \
            exit(1);                                                                        \
        }                                                                                   \
    } while (0)

constexpr int TILE = 32, HALF = 16, DEPTH = 8;

__global__ void multiply(const int *a, const int *w, const float *a_scales, const float *w_scales,
                         float *c, int rows, int words, int cols) {
    __shared__ int of_a[DEPTH][TILE + 1], of_w[DEPTH][TILE + 1];
    int t = threadIdx.x, x = t % HALF, y = t / HALF, line = t / DEPTH, word = t % DEPTH;
    int top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    int sums[2][2] = {};
    for (int base = 0; base < words; base += DEPTH) {
        int at = base + word;
        of_a[word][line] = top + line < rows && at < words ? a[(top + line) * words + at] : 0;
        of_w[word][line] = left + line < cols && at < words ? w[(left + line) * words + at] : 0;
        __syncthreads();
        for (int k = 0; k < DEPTH; k++)
            for (int i = 0; i < 2; i++)
                for (int j = 0; j < 2; j++)
                    sums[i][j] = __builtin_amdgcn_sdot4(of_a[k][y + i * HALF],
                                                        of_w[k][x + j * HALF], sums[i][j], false);
        __syncthreads();
    }
    for (int i = 0; i < 2; i++) {
        for (int j = 0; j < 2; j++) {
            int row = top + y + i * HALF, col = left + x + j * HALF;
            if (row < rows && col < cols)
                c[row * cols + col] = a_scales[row] * w_scales[col] * sums[i][j];
        }
    }
}

template <typename T> T *to_device(const T *values, size_t n) {
    T *copy;
    CHECK(hipMalloc(&copy, n * sizeof(T)));
    CHECK(hipMemcpy(copy, values, n * sizeof(T), hipMemcpyHostToDevice));
    return copy;
}

void quantised_product(const int8_t *a, const int8_t *w, const float *a_scales,
                       const float *w_scales, float *c, int rows, int inner, int cols) {
    int8_t *d_a = to_device(a, rows * inner);
    int8_t *d_w = to_device(w, cols * inner);
    float *d_a_scales = to_device(a_scales, rows);
    float *d_w_scales = to_device(w_scales, cols);
    float *d_c;
    CHECK(hipMalloc(&d_c, rows * cols * sizeof(float)));

    dim3 grid((cols + TILE - 1) / TILE, (rows + TILE - 1) / TILE);
    multiply<<<grid, HALF * HALF>>>(reinterpret_cast<const int *>(d_a),
                                    reinterpret_cast<const int *>(d_w), d_a_scales, d_w_scales, d_c,
                                    rows, inner / 4, cols);
    CHECK(hipGetLastError());

    CHECK(hipMemcpy(c, d_c, rows * cols * sizeof(float), hipMemcpyDeviceToHost));
    CHECK(hipFree(d_a));
    CHECK(hipFree(d_w));
    CHECK(hipFree(d_a_scales));
    CHECK(hipFree(d_w_scales));
    CHECK(hipFree(d_c));
}
