// Reorders the columns of a table in place, with a block for each row.
#include <hip/hip_runtime.h>

__global__ void reorder(float *table, const int *order, int cols) {
    // TODO 1: copy this block's row to dynamic shared memory, and write it back in the new order.
}

void reorder_columns(float *table, const int *order, int rows, int cols) {
    size_t bytes = sizeof(float) * rows * cols;
    float *d_table;
    int *d_order;
    hipMalloc(&d_table, bytes);
    hipMalloc(&d_order, cols * sizeof(int));
    hipMemcpy(d_table, table, bytes, hipMemcpyHostToDevice);
    hipMemcpy(d_order, order, cols * sizeof(int), hipMemcpyHostToDevice);

    // TODO 2: launch the kernel.

    hipMemcpy(table, d_table, bytes, hipMemcpyDeviceToHost);
    hipFree(d_table);
    hipFree(d_order);
}

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <cstdio>
#include <vector>

int main() {
    const int rows = 3, cols = 1100;
    std::vector<float> table(rows * cols);
    std::vector<int> order(cols);
    for (int i = 0; i < rows * cols; i++)
        table[i] = i;
    for (int j = 0; j < cols; j++)
        order[j] = (7 * j + 1) % cols;
    reorder_columns(table.data(), order.data(), rows, cols);
    int wrong = 0;
    for (int i = 0; i < rows * cols; i++)
        wrong += table[i] != i / cols * cols + order[i % cols];
    printf("%s\n", wrong ? "FAILED" : "PASSED");
    return wrong ? 1 : 0;
}
