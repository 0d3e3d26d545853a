// A block for each column, in managed memory.
#include <algorithm>
#include <hip/hip_runtime.h>

__global__ void weigh_column(double *a, const double *weight, int rows) {
    for (int row = threadIdx.x; row < rows; row += blockDim.x)
        a[blockIdx.x * rows + row] *= weight[row];
}

extern "C" void weigh_on_gpu(double *a, const double *weight, const int *rows, const int *cols) {
    int cells = *rows * *cols;
    double *both;
    hipMallocManaged(&both, (cells + *rows) * sizeof(double));
    std::copy_n(weight, *rows, std::copy_n(a, cells, both));
    weigh_column<<<*cols, 64>>>(both, both + cells, *rows);
    hipDeviceSynchronize();
    std::copy_n(both, cells, a);
    hipFree(both);
}
