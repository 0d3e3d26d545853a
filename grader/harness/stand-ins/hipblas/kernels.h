/* The kernels behind the stand-in for hipBLAS. They are plain, not fast. */
#ifndef HIPTUTOR_HIPBLAS_KERNELS_H
#define HIPTUTOR_HIPBLAS_KERNELS_H

#include <hip/hip_runtime.h>

namespace hipblas_stand_in {

constexpr int THREADS = 256, MOST_PARTS = 32;

/* A coefficient that was read on the host, or that waits in device memory. */
template <class T> struct Scalar {
    T value;
    const T *on_device;
    __device__ T get() const {
        return on_device ? *on_device : value;
    }
};

__device__ inline long thread_number() {
    return (long)blockIdx.x * blockDim.x + threadIdx.x;
}

template <class T>
__global__ void axpy(int n, Scalar<T> alpha, const T *x, long incx, T *y, long incy) {
    long i = thread_number();
    if (i < n && alpha.get() != 0)
        y[i * incy] += alpha.get() * x[i * incx];
}

template <class T> __global__ void scal(int n, Scalar<T> alpha, T *x, long incx) {
    long i = thread_number();
    if (i < n)
        x[i * incx] *= alpha.get();
}

template <class T>
__global__ void dot(int n, const T *x, long incx, const T *y, long incy, double *parts) {
    __shared__ double sums[THREADS];
    double sum = 0;
    for (long i = thread_number(); i < n; i += gridDim.x * THREADS)
        sum += (double)x[i * incx] * y[i * incy];
    sums[threadIdx.x] = sum;
    for (unsigned half = THREADS / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half)
            sums[threadIdx.x] += sums[threadIdx.x + half];
    }
    if (threadIdx.x == 0)
        parts[blockIdx.x] = sums[0];
}

template <class T> __global__ void add_parts(const double *parts, int count, bool root, T *result) {
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += parts[i];
    *result = (T)(root ? sqrt(sum) : sum);
}

/* How far apart the rows of a matrix are, and its columns. A transpose swaps the two. */
struct Steps {
    long row, column;
};

/* As in every BLAS, C is not read when beta is 0, nor A and B when alpha is. */
template <class T>
__global__ void gemm(int m, int n, int k, Scalar<T> alpha, const T *A, Steps a, const T *B, Steps b,
                     Scalar<T> beta, T *C, Steps c) {
    long row = thread_number() % m, column = thread_number() / m;
    if (column >= n)
        return;
    T sum = 0;
    for (int i = 0, terms = alpha.get() != 0 ? k : 0; i < terms; i++)
        sum += A[row * a.row + i * a.column] * B[i * b.row + column * b.column];
    long at = row * c.row + column * c.column;
    C[at] = alpha.get() * sum + (beta.get() != 0 ? beta.get() * C[at] : 0);
}

} // namespace hipblas_stand_in

#endif
