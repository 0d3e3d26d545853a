/* A stand-in for the few hipBLAS calls that the course teaches, for machines without the library.
 * Names, signatures and constants are hipBLAS's; the code is not, and its speed says nothing about
 * the real one. hipblasDnrm2 does not guard against squares that overflow. */
#ifndef HIPTUTOR_HIPBLAS_H
#define HIPTUTOR_HIPBLAS_H

#include "kernels.h"

typedef void *hipblasHandle_t;

typedef enum {
    HIPBLAS_STATUS_SUCCESS,
    HIPBLAS_STATUS_NOT_INITIALIZED,
    HIPBLAS_STATUS_ALLOC_FAILED,
    HIPBLAS_STATUS_INVALID_VALUE,
    HIPBLAS_STATUS_MAPPING_ERROR,
    HIPBLAS_STATUS_EXECUTION_FAILED,
    HIPBLAS_STATUS_INTERNAL_ERROR,
    HIPBLAS_STATUS_NOT_SUPPORTED,
    HIPBLAS_STATUS_ARCH_MISMATCH,
    HIPBLAS_STATUS_HANDLE_IS_NULLPTR,
    HIPBLAS_STATUS_INVALID_ENUM,
    HIPBLAS_STATUS_UNKNOWN,
} hipblasStatus_t;

typedef enum { HIPBLAS_OP_N = 111, HIPBLAS_OP_T, HIPBLAS_OP_C } hipblasOperation_t;
typedef enum { HIPBLAS_POINTER_MODE_HOST, HIPBLAS_POINTER_MODE_DEVICE } hipblasPointerMode_t;

namespace hipblas_stand_in {

struct Workspace {
    double parts[MOST_PARTS], result;
};

struct Context {
    hipStream_t stream;
    bool scalars_on_device;
    Workspace *workspace;

    template <class T> Scalar<T> scalar(const T *pointer) const {
        return scalars_on_device ? Scalar<T>{0, pointer} : Scalar<T>{*pointer, nullptr};
    }
};

inline unsigned blocks_for(long threads) {
    return (unsigned)((threads + THREADS - 1) / THREADS);
}

/* With a negative increment, a vector runs from the far end of its memory. */
template <class T> T *first_element(T *x, int n, int increment) {
    return increment < 0 ? x - (long)increment * (n - 1) : x;
}

inline Steps steps_of(hipblasOperation_t operation, int leading) {
    return operation == HIPBLAS_OP_N ? Steps{1, leading} : Steps{leading, 1};
}

inline bool is_known(hipblasOperation_t operation) {
    return operation >= HIPBLAS_OP_N && operation <= HIPBLAS_OP_C;
}

inline hipblasStatus_t copy(int rows, int cols, int size, const void *from, int from_leading,
                            void *to, int to_leading, hipMemcpyKind kind) {
    if (rows == 0 || cols == 0)
        return HIPBLAS_STATUS_SUCCESS;
    if (rows < 0 || cols < 0 || size <= 0 || from_leading < rows || to_leading < rows || !from ||
        !to)
        return HIPBLAS_STATUS_INVALID_VALUE;
    size_t bytes = size;
    hipError_t status = from_leading == rows && to_leading == rows
                            ? hipMemcpy(to, from, bytes * rows * cols, kind)
                            : hipMemcpy2D(to, bytes * to_leading, from, bytes * from_leading,
                                          bytes * rows, cols, kind);
    return status == hipSuccess ? HIPBLAS_STATUS_SUCCESS : HIPBLAS_STATUS_MAPPING_ERROR;
}

template <class T>
hipblasStatus_t run_axpy(const Context *context, int n, const T *alpha, const T *x, int incx, T *y,
                         int incy) {
    if (!context)
        return HIPBLAS_STATUS_NOT_INITIALIZED;
    if (n <= 0)
        return HIPBLAS_STATUS_SUCCESS;
    if (!alpha || !x || !y)
        return HIPBLAS_STATUS_INVALID_VALUE;
    axpy<T><<<blocks_for(n), THREADS, 0, context->stream>>>(n, context->scalar(alpha),
                                                            first_element(x, n, incx), incx,
                                                            first_element(y, n, incy), incy);
    return HIPBLAS_STATUS_SUCCESS;
}

template <class T>
hipblasStatus_t run_scal(const Context *context, int n, const T *alpha, T *x, int incx) {
    if (!context)
        return HIPBLAS_STATUS_NOT_INITIALIZED;
    if (n <= 0 || incx <= 0)
        return HIPBLAS_STATUS_SUCCESS;
    if (!alpha || !x)
        return HIPBLAS_STATUS_INVALID_VALUE;
    scal<T><<<blocks_for(n), THREADS, 0, context->stream>>>(n, context->scalar(alpha), x, incx);
    return HIPBLAS_STATUS_SUCCESS;
}

template <class T>
hipblasStatus_t run_dot(const Context *context, int n, const T *x, int incx, const T *y, int incy,
                        bool root, T *result) {
    if (!context)
        return HIPBLAS_STATUS_NOT_INITIALIZED;
    if (!result || (n > 0 && (!x || !y)))
        return HIPBLAS_STATUS_INVALID_VALUE;
    hipStream_t stream = context->stream;
    double *parts = context->workspace->parts;
    int count = n <= 0 ? 0 : n < MOST_PARTS * THREADS ? (int)blocks_for(n) : MOST_PARTS;
    if (count > 0)
        dot<T><<<count, THREADS, 0, stream>>>(n, first_element(x, n, incx), incx,
                                              first_element(y, n, incy), incy, parts);
    T *total = context->scalars_on_device ? result : (T *)&context->workspace->result;
    add_parts<T><<<1, 1, 0, stream>>>(parts, count, root, total);
    bool done =
        context->scalars_on_device ||
        (hipMemcpyAsync(result, total, sizeof(T), hipMemcpyDeviceToHost, stream) == hipSuccess &&
         hipStreamSynchronize(stream) == hipSuccess);
    return done ? HIPBLAS_STATUS_SUCCESS : HIPBLAS_STATUS_EXECUTION_FAILED;
}

template <class T>
hipblasStatus_t run_gemv(const Context *context, hipblasOperation_t trans, int m, int n,
                         const T *alpha, const T *A, int lda, const T *x, int incx, const T *beta,
                         T *y, int incy) {
    if (!context)
        return HIPBLAS_STATUS_NOT_INITIALIZED;
    if (!is_known(trans))
        return HIPBLAS_STATUS_INVALID_ENUM;
    if (m < 0 || n < 0 || lda < m || lda < 1 || incx == 0 || incy == 0)
        return HIPBLAS_STATUS_INVALID_VALUE;
    if (m == 0 || n == 0)
        return HIPBLAS_STATUS_SUCCESS;
    if (!alpha || !beta || !A || !x || !y)
        return HIPBLAS_STATUS_INVALID_VALUE;
    int outputs = trans == HIPBLAS_OP_N ? m : n, terms = trans == HIPBLAS_OP_N ? n : m;
    gemm<T><<<blocks_for(outputs), THREADS, 0, context->stream>>>(
        outputs, 1, terms, context->scalar(alpha), A, steps_of(trans, lda),
        first_element(x, terms, incx), Steps{incx, 0}, context->scalar(beta),
        first_element(y, outputs, incy), Steps{incy, 0});
    return HIPBLAS_STATUS_SUCCESS;
}

template <class T>
hipblasStatus_t run_gemm(const Context *context, hipblasOperation_t transA,
                         hipblasOperation_t transB, int m, int n, int k, const T *alpha, const T *A,
                         int lda, const T *B, int ldb, const T *beta, T *C, int ldc) {
    if (!context)
        return HIPBLAS_STATUS_NOT_INITIALIZED;
    if (!is_known(transA) || !is_known(transB))
        return HIPBLAS_STATUS_INVALID_ENUM;
    if (m < 0 || n < 0 || k < 0 || lda < (transA == HIPBLAS_OP_N ? m : k) ||
        ldb < (transB == HIPBLAS_OP_N ? k : n) || ldc < m)
        return HIPBLAS_STATUS_INVALID_VALUE;
    if (m == 0 || n == 0)
        return HIPBLAS_STATUS_SUCCESS;
    if (!alpha || !beta || !C || (k > 0 && (!A || !B)))
        return HIPBLAS_STATUS_INVALID_VALUE;
    gemm<T><<<blocks_for((long)m * n), THREADS, 0, context->stream>>>(
        m, n, k, context->scalar(alpha), A, steps_of(transA, lda), B, steps_of(transB, ldb),
        context->scalar(beta), C, Steps{1, ldc});
    return HIPBLAS_STATUS_SUCCESS;
}

} // namespace hipblas_stand_in

#define HIPTUTOR_CONTEXT(handle) static_cast<hipblas_stand_in::Context *>(handle)

inline hipblasStatus_t hipblasCreate(hipblasHandle_t *handle) {
    if (!handle)
        return HIPBLAS_STATUS_HANDLE_IS_NULLPTR;
    hipblas_stand_in::Workspace *workspace;
    if (hipMalloc(&workspace, sizeof *workspace) != hipSuccess)
        return HIPBLAS_STATUS_ALLOC_FAILED;
    *handle = new hipblas_stand_in::Context{nullptr, false, workspace};
    return HIPBLAS_STATUS_SUCCESS;
}

inline hipblasStatus_t hipblasDestroy(hipblasHandle_t handle) {
    if (!handle)
        return HIPBLAS_STATUS_NOT_INITIALIZED;
    hipError_t status = hipFree(HIPTUTOR_CONTEXT(handle)->workspace);
    delete HIPTUTOR_CONTEXT(handle);
    return status == hipSuccess ? HIPBLAS_STATUS_SUCCESS : HIPBLAS_STATUS_INTERNAL_ERROR;
}

inline hipblasStatus_t hipblasSetStream(hipblasHandle_t handle, hipStream_t streamId) {
    if (!handle)
        return HIPBLAS_STATUS_NOT_INITIALIZED;
    HIPTUTOR_CONTEXT(handle)->stream = streamId;
    return HIPBLAS_STATUS_SUCCESS;
}

inline hipblasStatus_t hipblasSetPointerMode(hipblasHandle_t handle, hipblasPointerMode_t mode) {
    if (!handle)
        return HIPBLAS_STATUS_NOT_INITIALIZED;
    HIPTUTOR_CONTEXT(handle)->scalars_on_device = mode == HIPBLAS_POINTER_MODE_DEVICE;
    return HIPBLAS_STATUS_SUCCESS;
}

inline hipblasStatus_t hipblasSetVector(int n, int elemSize, const void *x, int incx, void *y,
                                        int incy) {
    return hipblas_stand_in::copy(1, n, elemSize, x, incx, y, incy, hipMemcpyHostToDevice);
}

inline hipblasStatus_t hipblasGetVector(int n, int elemSize, const void *x, int incx, void *y,
                                        int incy) {
    return hipblas_stand_in::copy(1, n, elemSize, x, incx, y, incy, hipMemcpyDeviceToHost);
}

inline hipblasStatus_t hipblasSetMatrix(int rows, int cols, int elemSize, const void *AP, int lda,
                                        void *BP, int ldb) {
    return hipblas_stand_in::copy(rows, cols, elemSize, AP, lda, BP, ldb, hipMemcpyHostToDevice);
}

inline hipblasStatus_t hipblasGetMatrix(int rows, int cols, int elemSize, const void *AP, int lda,
                                        void *BP, int ldb) {
    return hipblas_stand_in::copy(rows, cols, elemSize, AP, lda, BP, ldb, hipMemcpyDeviceToHost);
}

#define HIPTUTOR_ROUTINES(P, T)                                                                    \
    inline hipblasStatus_t hipblas##P##axpy(hipblasHandle_t handle, int n, const T *alpha,         \
                                            const T *x, int incx, T *y, int incy) {                \
        return hipblas_stand_in::run_axpy(HIPTUTOR_CONTEXT(handle), n, alpha, x, incx, y, incy);   \
    }                                                                                              \
    inline hipblasStatus_t hipblas##P##scal(hipblasHandle_t handle, int n, const T *alpha, T *x,   \
                                            int incx) {                                            \
        return hipblas_stand_in::run_scal(HIPTUTOR_CONTEXT(handle), n, alpha, x, incx);            \
    }                                                                                              \
    inline hipblasStatus_t hipblas##P##dot(hipblasHandle_t handle, int n, const T *x, int incx,    \
                                           const T *y, int incy, T *result) {                      \
        return hipblas_stand_in::run_dot(HIPTUTOR_CONTEXT(handle), n, x, incx, y, incy, false,     \
                                         result);                                                  \
    }                                                                                              \
    inline hipblasStatus_t hipblas##P##nrm2(hipblasHandle_t handle, int n, const T *x, int incx,   \
                                            T *result) {                                           \
        return hipblas_stand_in::run_dot(HIPTUTOR_CONTEXT(handle), incx > 0 ? n : 0, x, incx, x,   \
                                         incx, true, result);                                      \
    }                                                                                              \
    inline hipblasStatus_t hipblas##P##gemv(hipblasHandle_t handle, hipblasOperation_t trans,      \
                                            int m, int n, const T *alpha, const T *AP, int lda,    \
                                            const T *x, int incx, const T *beta, T *y, int incy) { \
        return hipblas_stand_in::run_gemv(HIPTUTOR_CONTEXT(handle), trans, m, n, alpha, AP, lda,   \
                                          x, incx, beta, y, incy);                                 \
    }                                                                                              \
    inline hipblasStatus_t hipblas##P##gemm(hipblasHandle_t handle, hipblasOperation_t transA,     \
                                            hipblasOperation_t transB, int m, int n, int k,        \
                                            const T *alpha, const T *AP, int lda, const T *BP,     \
                                            int ldb, const T *beta, T *CP, int ldc) {              \
        return hipblas_stand_in::run_gemm(HIPTUTOR_CONTEXT(handle), transA, transB, m, n, k,       \
                                          alpha, AP, lda, BP, ldb, beta, CP, ldc);                 \
    }

HIPTUTOR_ROUTINES(S, float)
HIPTUTOR_ROUTINES(D, double)
#undef HIPTUTOR_ROUTINES
#undef HIPTUTOR_CONTEXT

#endif
