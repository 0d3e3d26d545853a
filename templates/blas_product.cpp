// Multiplies two row-major matrices with hipBLAS.
// By hand: hiptutor run blas_product.cpp -lhipblas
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

    // TODO: make a handle, compute d_c with one call, and print the status if it is a failure.

    hipMemcpy(c, d_c, sizeof(double) * rows * cols, hipMemcpyDeviceToHost);
    hipFree(d_a);
    hipFree(d_b);
    hipFree(d_c);
}

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <vector>

int main() {
    const int rows = 2, inner = 3, cols = 4;
    const double a[] = {1, 2, 3, 4, 5, 6}, b[] = {1, 0, 0, 1, 0, 1, 0, 1, 0, 0, 1, 1};
    std::vector<double> c(rows * cols), expected = {1, 2, 3, 6, 4, 5, 6, 15};
    product(a, b, c.data(), rows, inner, cols);
    int wrong = c != expected;
    printf("%s\n", wrong ? "FAILED" : "PASSED");
    return wrong ? 1 : 0;
}
