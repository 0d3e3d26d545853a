// Averages each row of a matrix, with one wavefront for each row.
#include <hip/hip_runtime.h>

__global__ void average_rows(const double *a, double *means, int rows, int cols) {
    int thread = blockIdx.x * blockDim.x + threadIdx.x;
    int row = thread / warpSize, lane = thread % warpSize;
    if (row >= rows)
        return; // a whole wavefront leaves together

    double part = 0;
    for (int first = 0; first < cols; first += warpSize)
        part += first + lane < cols ? a[row * cols + first + lane] : 0;
    for (int bit = 1; bit < warpSize; bit *= 2)
        part += __shfl_xor(part, bit);
    if (lane == warpSize - 1)
        means[row] = part / cols;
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
