// rocWMMA's products on the matrix cores, which must be exact.
#include "../device/frame.h"
#include <rocwmma/rocwmma.hpp>

// One wavefront for each tile of C. A is row-major, and B column-major.
template <class In, class Sum, int Tile, int Depth>
__global__ void product(const In *a, const In *b, Sum *c, int n, int k) {
    using namespace rocwmma;
    fragment<matrix_a, Tile, Tile, Depth, In, row_major> from_a;
    fragment<matrix_b, Tile, Tile, Depth, In, col_major> from_b;
    fragment<accumulator, Tile, Tile, Depth, Sum> sums;
    fill_fragment(sums, (Sum)0);
    for (int l = 0; l < k; l += Depth) {
        load_matrix_sync(from_a, a + blockIdx.y * Tile * k + l, k);
        load_matrix_sync(from_b, b + blockIdx.x * Tile * k + l, k);
        mma_sync(sums, from_a, from_b, sums);
    }
    store_matrix_sync(c + blockIdx.y * Tile * n + blockIdx.x * Tile, sums, n, mem_row_major);
}

static int value(size_t i, int seed) { return (int)((i * i * seed + i * 3 + seed) % 7) - 3; }

template <class In, class Sum, int Tile, int Depth> static bool is_exact() {
    const int m = 3 * Tile, n = 5 * Tile, k = 7 * Depth;
    Buffer<In> a(m * k, [](size_t i) { return (In)(float)value(i, 3); }),
        b(n * k, [](size_t i) { return (In)(float)value(i, 4); });
    Buffer<Sum> c(m * n);
    product<In, Sum, Tile, Depth><<<dim3(n / Tile, m / Tile), 64>>>(a.p, b.p, c.p, n, k);
    std::vector<Sum> got(m * n);
    hipMemcpy(got.data(), c.p, m * n * sizeof(Sum), hipMemcpyDeviceToHost);
    for (int i = 0; i < m * n; i++) {
        int sum = 0;
        for (int l = 0; l < k; l++) sum += value(i / n * k + l, 3) * value(i % n * k + l, 4);
        if (got[i] != sum) return false;
    }
    return true;
}

CASE(halves) { return is_exact<_Float16, float, 16, 16>() && is_exact<_Float16, float, 32, 8>(); }
CASE(bfloats) { return is_exact<rocwmma::bfloat16_t, float, 16, 16>(); }
CASE(floats) { return is_exact<float, float, 16, 4>() && is_exact<float, float, 32, 2>(); }
CASE(doubles) { return is_exact<double, double, 16, 4>(); }
CASE(bytes) { return is_exact<int8_t, int32_t, 16, 16>(); }
