// Reorders the columns of a table in place, with a block for each row.
#include <hip/hip_runtime.h>

__global__ void reorder(float *table, const int *order, int cols) {
    extern __shared__ float old[];
    float *row = table + (size_t)blockIdx.x * cols;
    for (int j = threadIdx.x; j < cols; j += blockDim.x)
        old[j] = row[j];
    __syncthreads();
    for (int j = threadIdx.x; j < cols; j += blockDim.x)
        row[j] = old[order[j]];
}

void reorder_columns(float *table, const int *order, int rows, int cols) {
    size_t bytes = sizeof(float) * rows * cols;
    float *d_table;
    int *d_order;
    hipMalloc(&d_table, bytes);
    hipMalloc(&d_order, cols * sizeof(int));
    hipMemcpy(d_table, table, bytes, hipMemcpyHostToDevice);
    hipMemcpy(d_order, order, cols * sizeof(int), hipMemcpyHostToDevice);

    reorder<<<rows, 256, cols * sizeof(float)>>>(d_table, d_order, cols);

    hipMemcpy(table, d_table, bytes, hipMemcpyDeviceToHost);
    hipFree(d_table);
    hipFree(d_order);
}
