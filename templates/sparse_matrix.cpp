// Multiplies a sparse matrix, held in a struct of pointers, by a vector.
#include <hip/hip_runtime.h>

struct Sparse {
    int rows;
    int *start;   // row r has the entries from start[r] to start[r + 1] - 1
    int *column;  // one for each entry
    float *value; // one for each entry
};

__global__ void multiply(Sparse a, const float *x, float *y) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= a.rows)
        return;
    float sum = 0;
    for (int k = a.start[row]; k < a.start[row + 1]; k++)
        sum += a.value[k] * x[a.column[k]];
    y[row] = sum;
}

Sparse to_device(Sparse host) {
    Sparse twin = host;
    // TODO 1: give the twin arrays of its own, on the device, with the same contents.
    return twin;
}

void release(Sparse twin) {
    // TODO 2: free what to_device allocated.
}

void sparse_multiply(int *start, int *column, float *value, int rows, int cols, const float *x,
                     float *y) {
    Sparse twin = to_device(Sparse{rows, start, column, value});
    float *d_x, *d_y;
    hipMalloc(&d_x, cols * sizeof(float));
    hipMalloc(&d_y, rows * sizeof(float));
    hipMemcpy(d_x, x, cols * sizeof(float), hipMemcpyHostToDevice);
    multiply<<<(rows + 255) / 256, 256>>>(twin, d_x, d_y);
    hipMemcpy(y, d_y, rows * sizeof(float), hipMemcpyDeviceToHost);
    hipFree(d_x);
    hipFree(d_y);
    release(twin);
}

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <cstdio>
#include <vector>

int main() {
    std::vector<int> start = {0, 2, 2, 4}, column = {0, 3, 1, 2};
    std::vector<float> value = {5, 2, 7, 1}, x = {1, 2, 3, 4}, y(3);
    sparse_multiply(start.data(), column.data(), value.data(), 3, 4, x.data(), y.data());
    int wrong = y != std::vector<float>{13, 0, 17};
    printf("%s\n", wrong ? "FAILED" : "PASSED");
    return wrong ? 1 : 0;
}
