// The kernels of one Jacobi step on 4096^2 doubles.
#include "timer.h"

constexpr int SIDE = 4096, CELLS = SIDE * SIDE, NORM_BLOCK = 512, NORM_BLOCKS = 256;

__global__ void five_points(double *out, const double *in, int side) {
    int x = blockIdx.x * blockDim.x + threadIdx.x + 1,
        y = blockIdx.y * blockDim.y + threadIdx.y + 1;
    if (x >= side - 1 || y >= side - 1)
        return;
    const double *here = in + y * side + x;
    __builtin_nontemporal_store(4 * here[0] - here[-1] - here[1] - here[-side] - here[side],
                                out + y * side + x);
}

__global__ void edges(double *out, const double *in, int side) {
    int k = blockIdx.x * blockDim.x + threadIdx.x, along = k % side, edge = k / side;
    int x = edge < 2    ? along
            : edge == 2 ? 0
                        : side - 1,
        y = edge >= 2   ? along
            : edge == 0 ? 0
                        : side - 1;
    if (edge >= 2 && (y == 0 || y == side - 1))
        return;
    const double *here = in + y * side + x;
    out[y * side + x] = 4 * here[0] - (x > 0 ? here[-1] : 0) - (x < side - 1 ? here[1] : 0) -
                        (y > 0 ? here[-side] : 0) - (y < side - 1 ? here[side] : 0);
}

__global__ void relax(double *field, double *residual, const double *source,
                      const double *applied) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    double left = source[i] - applied[i];
    residual[i] = left;
    field[i] += left / 4;
}

__global__ void squares(double *partial, const double *residual, int count) {
    __shared__ double sums[NORM_BLOCK];
    double sum = 0;
    for (int i = blockIdx.x * NORM_BLOCK + threadIdx.x; i < count; i += gridDim.x * NORM_BLOCK)
        sum += residual[i] * residual[i];
    for (int half = NORM_BLOCK / 2; half > 0; half /= 2) {
        sums[threadIdx.x] = sum;
        __syncthreads();
        sum += int(threadIdx.x) < half ? sums[threadIdx.x + half] : 0;
        __syncthreads();
    }
    if (threadIdx.x == 0)
        partial[blockIdx.x] = sum;
}

int main() {
    double *field = zeros<double>(CELLS), *residual = zeros<double>(CELLS),
           *source = zeros<double>(CELLS), *applied = zeros<double>(CELLS);
    estimate("jacobi/laplacian", 1,
             [=] { five_points<<<dim3(SIDE / 256, SIDE), 256>>>(applied, field, SIDE); });
    estimate("jacobi/boundary", 1, [=] { edges<<<4 * SIDE / 256, 256>>>(applied, field, SIDE); });
    estimate("jacobi/update", 1,
             [=] { relax<<<CELLS / 256, 256>>>(field, residual, source, applied); });
    estimate("jacobi/norm", 1,
             [=] { squares<<<NORM_BLOCKS, NORM_BLOCK>>>(source, residual, CELLS); });
    for (double *array : {field, residual, source, applied})
        hipFree(array);
}
