// Adds two vectors on the GPU: the pattern of nearly every HIP program.
#include <hip/hip_runtime.h>

// Runs on the device, once in each thread.
__global__ void add(const double *a, const double *b, double *c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        c[i] = a[i] + b[i];
}

// Runs on the host. a, b and c point to host memory.
void vector_add(const double *a, const double *b, double *c, int n) {
    // 1. Allocate device memory.
    size_t bytes = n * sizeof(double);
    double *d_a, *d_b, *d_c;
    hipMalloc(&d_a, bytes);
    hipMalloc(&d_b, bytes);
    hipMalloc(&d_c, bytes);

    // 2. Copy the inputs in.
    hipMemcpy(d_a, a, bytes, hipMemcpyHostToDevice);
    hipMemcpy(d_b, b, bytes, hipMemcpyHostToDevice);

    // 3. Launch at least n threads.
    int threads = 256;
    int blocks = (n + threads - 1) / threads;
    add<<<blocks, threads>>>(d_a, d_b, d_c, n);

    // 4. Copy the output out. This waits for the kernel.
    hipMemcpy(c, d_c, bytes, hipMemcpyDeviceToHost);

    // 5. Free device memory.
    hipFree(d_a);
    hipFree(d_b);
    hipFree(d_c);
}

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <cmath>
#include <cstdio>
#include <vector>

int main() {
    const int n = 10007;
    std::vector<double> a(n), b(n), c(n);
    for (int i = 0; i < n; i++) {
        a[i] = std::sin(i);
        b[i] = std::cos(i);
    }
    vector_add(a.data(), b.data(), c.data(), n);
    int wrong = 0;
    for (int i = 0; i < n; i++)
        wrong += !(std::fabs(c[i] - (a[i] + b[i])) < 1e-12);
    printf("%s\n", wrong ? "FAILED" : "PASSED");
    return wrong ? 1 : 0;
}
