// c[row][col] = a_scales[row] * w_scales[col] * (row `row` of a, dot row `col` of w).
//   a  [rows][inner]     inner is a multiple of 4
//   w  [cols][inner]
//   c  [rows][cols]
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

constexpr int TILE = 16;

// Adds the products of the four signed bytes of a and b to sum.
__device__ int dot4(int a, int b, int sum) {
    return __builtin_amdgcn_sdot4(a, b, sum, false);
}

// A row of a or w is `words` ints, with four values in each.
__global__ void multiply(const int *a, const int *w, const float *a_scales, const float *w_scales,
                         float *c, int rows, int words, int cols) {
    // The extra column puts the rows of of_w into different banks.
    __shared__ int of_a[TILE][TILE], of_w[TILE][TILE + 1];
    int x = threadIdx.x, y = threadIdx.y;
    int row = blockIdx.y * TILE + y, col = blockIdx.x * TILE + x;
    int w_row = blockIdx.x * TILE + y; // the row of w that this thread helps to load

    int sum = 0;
    for (int base = 0; base < words; base += TILE) {
        of_a[y][x] = row < rows && base + x < words ? a[row * words + base + x] : 0;
        of_w[y][x] = w_row < cols && base + x < words ? w[w_row * words + base + x] : 0;
        __syncthreads();
        for (int k = 0; k < TILE; k++)
            sum = dot4(of_a[y][k], of_w[x][k], sum);
        __syncthreads();
    }

    if (row < rows && col < cols)
        c[row * cols + col] = sum * a_scales[row] * w_scales[col];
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
    multiply<<<grid, dim3(TILE, TILE)>>>(reinterpret_cast<const int *>(d_a),
                                         reinterpret_cast<const int *>(d_w), d_a_scales, d_w_scales,
                                         d_c, rows, inner / 4, cols);
    CHECK(hipGetLastError());

    CHECK(hipMemcpy(c, d_c, rows * cols * sizeof(float), hipMemcpyDeviceToHost));
    CHECK(hipFree(d_a));
    CHECK(hipFree(d_w));
    CHECK(hipFree(d_a_scales));
    CHECK(hipFree(d_w_scales));
    CHECK(hipFree(d_c));
}
