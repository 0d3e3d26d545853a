// Multiplies a row-major matrix by a vector, on the GPU.
#include <hip/hip_runtime.h>

__global__ void multiply(const double *a, const double *x, double *y, int rows, int cols) {
    // TODO 1: find this thread's row and, if there is one, compute that element of y.
}

// a, x and y point to host memory.
void matvec(const double *a, const double *x, double *y, int rows, int cols) {
    // TODO 2: allocate the three arrays on the device, and copy the inputs in.

    // TODO 3: launch a thread for each row.

    // TODO 4: copy y out, and free the device memory.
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
