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
    size_t start_bytes = (host.rows + 1) * sizeof(int);
    hipMalloc(&twin.start, start_bytes);
    hipMemcpy(twin.start, host.start, start_bytes, hipMemcpyHostToDevice);

    int entries = host.start[host.rows];
    size_t column_bytes = entries * sizeof(int), value_bytes = entries * sizeof(float);
    hipMalloc(&twin.column, column_bytes);
    hipMalloc(&twin.value, value_bytes);
    hipMemcpy(twin.column, host.column, column_bytes, hipMemcpyHostToDevice);
    hipMemcpy(twin.value, host.value, value_bytes, hipMemcpyHostToDevice);
    return twin;
}

void release(Sparse twin) {
    hipFree(twin.start);
    hipFree(twin.column);
    hipFree(twin.value);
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
