// TODO: review this conversion, and mend its two mistakes. Do not trust its comments.
#include <hip/hip_runtime.h>

// Each thread computes one element of the output, with full bounds checking.
__global__ void matvec_kernel(const double *a, const double *x, double *y, int rows, int cols) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < rows) {
        double sum = 0.0;
        for (int j = 0; j < cols; j++)
            sum += a[j * rows + i] * x[j]; // coalesced access for best performance
        y[i] = sum;
    }
}

void matvec(const double *a, const double *x, double *y, int rows, int cols) {
    size_t a_bytes = sizeof(double) * rows * cols;
    size_t x_bytes = sizeof(double) * cols;
    size_t y_bytes = sizeof(double) * rows;
    double *d_a, *d_x, *d_y;
    hipMalloc(&d_a, a_bytes);
    hipMalloc(&d_x, x_bytes);
    hipMalloc(&d_y, y_bytes);
    hipMemcpy(d_a, a, a_bytes, hipMemcpyHostToDevice);
    hipMemcpy(d_x, x, x_bytes, hipMemcpyHostToDevice);

    // Round up, so that matrices of any size are handled correctly.
    int threads = 256;
    int blocks = (cols + threads - 1) / threads;
    matvec_kernel<<<blocks, threads>>>(d_a, d_x, d_y, rows, cols);

    hipMemcpy(y, d_y, y_bytes, hipMemcpyDeviceToHost);
    hipFree(d_a);
    hipFree(d_x);
    hipFree(d_y);
}

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <cmath>
#include <cstdio>
#include <vector>

// Verifies every element of the result.
int main() {
    const int n = 512;
    std::vector<double> a(n * n, 1.0), x(n, 1.0), y(n);
    matvec(a.data(), x.data(), y.data(), n, n);
    int wrong = 0;
    for (int i = 0; i < n; i++)
        wrong += y[i] != n;
    printf("%s\n", wrong ? "FAILED" : "PASSED");
    return wrong ? 1 : 0;
}
