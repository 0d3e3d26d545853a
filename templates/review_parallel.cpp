// TODO: review this conversion, and make it right. Do not trust its comments.
#include <hip/hip_runtime.h>

// Fully parallel: both loops are gone, and each thread does a single multiplication.
__global__ void matvec_kernel(const double *a, const double *x, double *y, int rows, int cols) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < rows * cols) {
        int row = i / cols;
        int col = i % cols;
        y[row] += a[i] * x[col]; // accumulate the partial products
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

    int threads = 256;
    int blocks = (rows * cols + threads - 1) / threads;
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

int main() {
    const int rows = 301, cols = 77;
    std::vector<double> a(rows * cols), x(cols), y(rows);
    for (int i = 0; i < rows * cols; i++)
        a[i] = std::sin(i);
    for (int col = 0; col < cols; col++)
        x[col] = std::cos(col);
    matvec(a.data(), x.data(), y.data(), rows, cols);
    int wrong = 0;
    for (int row = 0; row < rows; row++) {
        double expected = 0;
        for (int col = 0; col < cols; col++)
            expected += a[row * cols + col] * x[col];
        wrong += !(std::fabs(y[row] - expected) < 1e-10);
    }
    printf("%s\n", wrong ? "FAILED" : "PASSED");
    return wrong ? 1 : 0;
}
