// Takes out of y the part that points along x, and returns the length of what is left.
#include <hip/hip_runtime.h>
#include <hipblas/hipblas.h>

float orthogonalise(int n, const float *x, float *y) {
    hipblasHandle_t handle;
    hipblasCreate(&handle);
    float *d_x, *d_y;
    hipMalloc(&d_x, n * sizeof(float));
    hipMalloc(&d_y, n * sizeof(float));
    hipblasSetVector(n, sizeof(float), x, 1, d_x, 1);
    hipblasSetVector(n, sizeof(float), y, 1, d_y, 1);

    float xy, xx, length;
    hipblasSdot(handle, n, d_x, 1, d_y, 1, &xy);
    hipblasSdot(handle, n, d_x, 1, d_x, 1, &xx);
    float factor = -xy / xx;
    hipblasSaxpy(handle, n, &factor, d_x, 1, d_y, 1);
    hipblasSnrm2(handle, n, d_y, 1, &length);

    hipblasGetVector(n, sizeof(float), d_y, 1, y, 1);
    hipFree(d_x);
    hipFree(d_y);
    hipblasDestroy(handle);
    return length;
}
