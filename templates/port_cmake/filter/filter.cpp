// The only file that knows about the GPU.
#include "filter.h"

#include <hip/hip_runtime.h>

// At the two ends, a value stands in for its missing neighbour.
__global__ void mean_of_three(const double *x, double *y, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] = (x[max(i - 1, 0)] + x[i] + x[min(i + 1, n - 1)]) / 3;
}

void smooth(std::vector<double> &values) {
    int n = values.size();
    size_t bytes = n * sizeof(double);
    double *d_x, *d_y;
    hipMalloc(&d_x, bytes);
    hipMalloc(&d_y, bytes);
    hipMemcpy(d_x, values.data(), bytes, hipMemcpyHostToDevice);
    mean_of_three<<<(n + 255) / 256, 256>>>(d_x, d_y, n);
    hipMemcpy(values.data(), d_y, bytes, hipMemcpyDeviceToHost);
    hipFree(d_x);
    hipFree(d_y);
}
