// A dot product whose additions happen in the same order on every run.
#include <hip/hip_runtime.h>

const int BLOCK = 256;

// TODO 1: a kernel in which each block stores the sum of its share of the products.

// TODO 2: a kernel, for one block, that adds up those partial sums.

double dot_product(const double *a, const double *b, int n) {
    double *d_a;
    hipMalloc(&d_a, n * sizeof(double));
    hipMemcpy(d_a, a, n * sizeof(double), hipMemcpyHostToDevice);
    double *d_b;
    hipMalloc(&d_b, n * sizeof(double));
    hipMemcpy(d_b, b, n * sizeof(double), hipMemcpyHostToDevice);

    double dot = 0;
    // TODO 3: allocate what the kernels need, launch both, and fetch the result.

    hipFree(d_a);
    hipFree(d_b);
    return dot;
}

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <cstdio>
#include <vector>

int main() {
    const int n = 10007;
    std::vector<double> a(n), b(n);
    double expected = 0;
    for (int i = 0; i < n; i++) {
        a[i] = i % 13 - 4;
        b[i] = i % 7 + 1;
        expected += a[i] * b[i];
    }
    bool wrong = dot_product(a.data(), b.data(), n) != expected;
    printf("%s\n", wrong ? "FAILED" : "PASSED");
    return wrong ? 1 : 0;
}
