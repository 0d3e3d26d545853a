// The real hipBLAS and rocBLAS, levels 1 to 3, held to sums worked out on the host. All values are small
// whole numbers, so every result is exact. Each buffer is just as long as its routine needs.
#include "../device/frame.h"
#include <hipblas/hipblas.h>
#include <rocblas/rocblas.h>

#include <cmath>

static hipblasHandle_t handle() {
    static struct Owner {
        hipblasHandle_t handle;
        Owner() { hipblasCreate(&handle); }
        ~Owner() { hipblasDestroy(handle); }
    } owner;
    return owner.handle;
}

static int value(size_t i, int seed) { return (int)((i * i * seed + i * 3 + seed) % 5) - 2; }

template <class T> struct Array : Buffer<T> {
    std::vector<double> host;
    Array(size_t count, int seed) : Buffer<T>(count, [=](size_t i) { return (T)value(i, seed); }) {
        for (size_t i = 0; i < count; i++) host.push_back(value(i, seed));
    }
    bool agrees() const {
        std::vector<T> got(this->n);
        hipMemcpy(got.data(), this->p, this->n * sizeof(T), hipMemcpyDeviceToHost);
        for (size_t i = 0; i < this->n; i++)
            if ((double)got[i] != host[i]) return printf("element %zu of %zu is wrong\n", i, this->n), false;
        return true;
    }
};

// hipBLAS spells a half as an integer.
template <class T, class Api = T> struct Routines {
    hipblasStatus_t (*axpy)(hipblasHandle_t, int, const Api *, const Api *, int, Api *, int);
    hipblasStatus_t (*dot)(hipblasHandle_t, int, const Api *, int, const Api *, int, Api *);
    hipblasStatus_t (*gemm)(hipblasHandle_t, hipblasOperation_t, hipblasOperation_t, int, int, int, const Api *,
                            const Api *, int, const Api *, int, const Api *, Api *, int);

    bool vectors(int n, int step) const {
        Array<T> x((n - 1) * step + 1, 3), y(n, 7);
        T alpha = 2, found = -1;
        double expected = 0;
        for (int i = 0; i < n; i++) expected += x.host[i * step] * y.host[i];
        for (int i = 0; i < n; i++) y.host[i] += 2 * x.host[i * step];
        return !dot(handle(), n, (Api *)x.p, step, (Api *)y.p, 1, (Api *)&found) && (double)found == expected &&
               !axpy(handle(), n, (Api *)&alpha, (Api *)x.p, step, (Api *)y.p, 1) && y.agrees();
    }

    // `pad` lengthens each leading dimension. With a beta of 0, C is fresh memory.
    bool product(int m, int n, int k, bool turn_a, bool turn_b, int pad, int beta_value) const {
        int a_rows = turn_a ? k : m, b_rows = turn_b ? n : k, lda = a_rows + pad, ldb = b_rows + pad;
        Array<T> a(lda * ((turn_a ? m : k) - 1) + a_rows, 3), b(ldb * ((turn_b ? k : n) - 1) + b_rows, 4), c(m * n, 7);
        if (!beta_value) hipFree(c.p), hipMalloc(&c.p, c.n * sizeof(T));
        for (int j = 0; j < n; j++)
            for (int i = 0; i < m; i++) {
                double &sum = c.host[j * m + i] *= beta_value;
                for (int l = 0; l < k; l++)
                    sum += a.host[turn_a ? i * lda + l : l * lda + i] * b.host[turn_b ? l * ldb + j : j * ldb + l];
            }
        T alpha = 1, beta = beta_value;
        return !gemm(handle(), turn_a ? HIPBLAS_OP_T : HIPBLAS_OP_N, turn_b ? HIPBLAS_OP_T : HIPBLAS_OP_N, m, n, k,
                     (Api *)&alpha, (Api *)a.p, lda, (Api *)b.p, ldb, (Api *)&beta, (Api *)c.p, m) &&
               c.agrees();
    }

    bool all() const {
        bool right = vectors(1, 1) && vectors(63, 3) && vectors(257, 1) && vectors(499, 2);
        static const int shapes[][3] = {{1, 1, 1},    {4, 4, 4},    {2, 3, 5},     {61, 45, 17},
                                        {129, 1, 67}, {3, 130, 33}, {64, 64, 64}, {131, 97, 259}};
        int count = 0;
        for (auto &shape : shapes)
            for (int turns = 0; turns < 4; turns++, count++)
                if (!product(shape[0], shape[1], shape[2], turns & 1, turns & 2, count % 3, count % 5 < 2 ? 0 : 2))
                    right = false, printf("gemm %d x %d x %d, turns %d\n", shape[0], shape[1], shape[2], turns);
        return right;
    }
};

CASE(floats) { return Routines<float>{hipblasSaxpy, hipblasSdot, hipblasSgemm}.all(); }
CASE(doubles) { return Routines<double>{hipblasDaxpy, hipblasDdot, hipblasDgemm}.all(); }
CASE(halves) { return Routines<_Float16, hipblasHalf>{hipblasHaxpy, hipblasHdot, hipblasHgemm}.all(); }

template <class T, class Gemv> static bool matrix_by_vector(Gemv gemv, int m, int n, bool turn) {
    Array<T> a(m * n, 3), x(turn ? m : n, 4), y(turn ? n : m, 7);
    for (int j = 0; j < n; j++)
        for (int i = 0; i < m; i++) y.host[turn ? j : i] += a.host[j * m + i] * x.host[turn ? i : j];
    T unit = 1;
    return !gemv(handle(), turn ? HIPBLAS_OP_T : HIPBLAS_OP_N, m, n, &unit, a.p, m, x.p, 1, &unit, y.p, 1) &&
           y.agrees();
}

CASE(level_two) {
    bool right = true;
    for (int m : {1, 65, 301})
        for (int n : {1, 7, 259})
            for (bool turn : {false, true})
                right &= matrix_by_vector<float>(hipblasSgemv, m, n, turn) &&
                         matrix_by_vector<double>(hipblasDgemv, m, n, turn);
    const int m = 37, n = 71;
    Array<double> a(m * n, 3), x(m, 4), y(n, 7);
    for (int i = 0; i < m * n; i++) a.host[i] += x.host[i % m] * y.host[i / m];
    double unit = 1;
    return right && !hipblasDger(handle(), m, n, &unit, x.p, 1, y.p, 1, a.p, m) && a.agrees();
}

CASE(reductions) {
    const int n = 10007;
    Array<double> x(n, 3);
    double squares = 0, sizes = 0, norm = 0, sum = 0;
    int largest = 0, found = 0;
    for (int i = 0; i < n; i++) {
        squares += x.host[i] * x.host[i], sizes += fabs(x.host[i]);
        largest = fabs(x.host[i]) > fabs(x.host[largest]) ? i : largest;
    }
    return !hipblasDnrm2(handle(), n, x.p, 1, &norm) && !hipblasDasum(handle(), n, x.p, 1, &sum) &&
           !hipblasIdamax(handle(), n, x.p, 1, &found) && fabs(norm - sqrt(squares)) < 1e-9 && sum == sizes &&
           found == largest + 1;
}

// A band of ones below the diagonal, so that solving undoes the product exactly.
CASE(triangles_through_rocblas) {
    const int m = 75, n = 19;
    Buffer<double> a(m * m, [](size_t i) { return i % m == i / m + 1 || i % m == i / m; });
    Array<double> b(m * n, 3), c(m * m, 7);
    for (int j = 0; j < m; j++)
        for (int i = j; i < m; i++)
            for (int l = 0; l < n; l++) c.host[j * m + i] += b.host[l * m + i] * b.host[l * m + j];
    for (int i = 0; i < m * n; i++) b.host[i] -= i % m ? b.host[i - 1] : 0;
    rocblas_handle own;
    rocblas_create_handle(&own);
    double unit = 1;
    bool done = !rocblas_dsyrk(own, rocblas_fill_lower, rocblas_operation_none, m, n, &unit, b.p, m, &unit, c.p, m) &&
                !rocblas_dtrsm(own, rocblas_side_left, rocblas_fill_lower, rocblas_operation_none,
                               rocblas_diagonal_non_unit, m, n, &unit, a.p, m, b.p, m);
    bool right = done && b.agrees() && c.agrees();
    rocblas_destroy_handle(own);
    return right;
}
