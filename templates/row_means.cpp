// Averages each row of a matrix, with one wavefront for each row.
#include <hip/hip_runtime.h>

__global__ void average_rows(const double *a, double *means, int rows, int cols) {
    int thread = blockIdx.x * blockDim.x + threadIdx.x;
    int row = thread / warpSize, lane = thread % warpSize;
    if (row >= rows)
        return; // a whole wavefront leaves together

    // TODO 1: add up this lane's share of the row: every warpSize-th column.

    // TODO 2: add up the lanes' sums with shuffles.

    // TODO 3: have one lane store the mean.
}

void row_means(const double *a, double *means, int rows, int cols) {
    double *d_a;
    hipMalloc(&d_a, rows * cols * sizeof(double));
    hipMemcpy(d_a, a, rows * cols * sizeof(double), hipMemcpyHostToDevice);
    double *d_means;
    hipMalloc(&d_means, rows * sizeof(double));

    hipDeviceProp_t device;
    hipGetDeviceProperties(&device, 0);
    int threads = rows * device.warpSize;
    average_rows<<<(threads + 255) / 256, 256>>>(d_a, d_means, rows, cols);

    hipMemcpy(means, d_means, rows * sizeof(double), hipMemcpyDeviceToHost);
    hipFree(d_a);
    hipFree(d_means);
}

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <cmath>
#include <cstdio>
#include <vector>

int main() {
    const int rows = 7, cols = 151;
    std::vector<double> a(rows * cols), means(rows);
    for (int i = 0; i < rows * cols; i++)
        a[i] = i;
    row_means(a.data(), means.data(), rows, cols);
    int wrong = 0;
    for (int row = 0; row < rows; row++)
        wrong += !(std::fabs(means[row] - (row * cols + 75)) < 1e-9);
    printf("%s\n", wrong ? "FAILED" : "PASSED");
    return wrong ? 1 : 0;
}
