// Multiplies two row-major matrices with hipBLAS.
#include <hip/hip_runtime.h>
#include <hipblas/hipblas.h>

#include <cstdio>

// a is rows x inner, b is inner x cols, and c is rows x cols. All are in host memory.
void product(const double *a, const double *b, double *c, int rows, int inner, int cols) {
    double *d_a, *d_b, *d_c;
    hipMalloc(&d_a, sizeof(double) * rows * inner);
    hipMalloc(&d_b, sizeof(double) * inner * cols);
    hipMalloc(&d_c, sizeof(double) * rows * cols);
    hipMemcpy(d_a, a, sizeof(double) * rows * inner, hipMemcpyHostToDevice);
    hipMemcpy(d_b, b, sizeof(double) * inner * cols, hipMemcpyHostToDevice);

    hipblasHandle_t handle;
    hipblasCreate(&handle);
    const double one = 1, zero = 0;
    hipblasOperation_t as_is = HIPBLAS_OP_N;
    hipblasStatus_t status = hipblasDgemm(handle, as_is, as_is, cols, rows, inner, &one, d_b, cols,
                                          d_a, inner, &zero, d_c, cols);
    if (status != HIPBLAS_STATUS_SUCCESS)
        printf("hipblasDgemm failed with status %d\n", status);

    hipMemcpy(c, d_c, sizeof(double) * rows * cols, hipMemcpyDeviceToHost);
    hipblasDestroy(handle);
    hipFree(d_a);
    hipFree(d_b);
    hipFree(d_c);
}
