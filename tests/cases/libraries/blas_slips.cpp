// Wrong arguments to hipBLAS. Each is marked "<- CASE: KIND", and its finding must name the function.
#include "../device/frame.h"
#include <hipblas/hipblas.h>

struct Blas {
    hipblasHandle_t handle;
    Blas() { hipblasCreate(&handle); }
    ~Blas() { hipblasDestroy(handle); }
    operator hipblasHandle_t() const { return handle; }
};
#define CHECK(call) \
    if ((call) != HIPBLAS_STATUS_SUCCESS) return false
static const float unit = 1, nothing = 0;
static const hipblasOperation_t as_is = HIPBLAS_OP_N;

CASE(one_too_many) {
    Blas blas;
    Buffer<float> x(1000, one), y(1000, one);
    CHECK(hipblasSaxpy(blas, 1001, &unit, x.p, 1, y.p, 1)); // <- one_too_many: out-of-bounds
    return true;
}

CASE(short_input) {
    Blas blas;
    Buffer<float> x(999, one), y(1000, one);
    float dot;
    hipblasSdot(blas, 1000, x.p, 1, y.p, 1, &dot); // <- short_input: out-of-bounds
    return true;
}

CASE(long_leading_dimension) {
    Blas blas;
    Buffer<float> a(30 * 20, one), b(20 * 10, one), c(30 * 10);
    hipblasSgemm(blas, as_is, as_is, 30, 10, 20, &unit, a.p, 31, b.p, 20, &nothing, c.p, 30); // <- long_leading_dimension: out-of-bounds
    return true;
}

CASE(last_element_missing) {
    Blas blas;
    Buffer<float> a(30 * 20, one), b(20 * 10 - 1, one), c(30 * 10);
    hipblasSgemm(blas, as_is, as_is, 30, 10, 20, &unit, a.p, 30, b.p, 20, &nothing, c.p, 30); // <- last_element_missing: out-of-bounds
    return true;
}

CASE(small_result) {
    Blas blas;
    Buffer<float> a(30 * 20, one), b(20 * 10, one), c(20 * 10);
    hipblasSgemm(blas, as_is, as_is, 30, 10, 20, &unit, a.p, 30, b.p, 20, &nothing, c.p, 30); // <- small_result: out-of-bounds
    return true;
}

CASE(adds_to_fresh_memory) {
    Blas blas;
    Buffer<float> a(30 * 20, one), b(20 * 10, one), c(30 * 10);
    hipblasSgemm(blas, as_is, as_is, 30, 10, 20, &unit, a.p, 30, b.p, 20, &unit, c.p, 30); // <- adds_to_fresh_memory: uninitialized
    return true;
}

CASE(host_vector) {
    Blas blas;
    std::vector<float> x(100, 1);
    Buffer<float> y(100, one);
    hipblasSaxpy(blas, 100, &unit, x.data(), 1, y.p, 1); // <- host_vector: host-pointer-on-device
    return true;
}

CASE(factor_on_the_device) {
    Blas blas;
    Buffer<float> alpha(1, one), x(100, one), y(100, one);
    hipblasSaxpy(blas, 100, alpha.p, x.p, 1, y.p, 1); // <- factor_on_the_device: device-pointer-on-host
    return true;
}

CASE(freed_vector) {
    Blas blas;
    float *x = Buffer<float>(100, one).p;
    Buffer<float> y(100, one);
    hipblasSaxpy(blas, 100, &unit, x, 1, y.p, 1); // <- freed_vector: use-after-free
    return true;
}

CASE(long_copy) {
    std::vector<float> host(200);
    Buffer<float> x(100);
    hipblasSetVector(200, sizeof(float), host.data(), 1, x.p, 1); // <- long_copy: out-of-bounds
    return true;
}

CASE(stream_not_awaited) {
    Blas blas;
    hipStream_t stream;
    hipStreamCreateWithFlags(&stream, hipStreamNonBlocking);
    Buffer<float> x(100, one), y(100, one);
    hipblasSetStream(blas, stream);
    hipblasSaxpy(blas, 100, &unit, x.p, 1, y.p, 1);
    float first;
    hipblasGetVector(1, sizeof first, y.p, 1, &first, 1); // <- stream_not_awaited: missing-sync
    return true;
}
