// Sorts each row of a matrix into rising order.
#include <hip/hip_runtime.h>

#include <climits>
#include <cstdio>
#include <cstdlib>

#define CHECK(call)                                                                 \
    do {                                                                            \
        hipError_t status_ = (call);                                                \
        if (status_ != hipSuccess) {                                                \
            fprintf(stderr, "line %d: %s\n", __LINE__, hipGetErrorString(status_)); \
            exit(1);                                                                \
        }                                                                           \
    } while (0)

// A block for each row, and a thread for each cell of the padded row.
__global__ void sort_row(int *keys, int cols) {
    __shared__ int cells[1024];
    int *row = keys + blockIdx.x * cols;
    int i = threadIdx.x, size = blockDim.x;
    cells[i] = i < cols ? row[i] : INT_MAX;
    __syncthreads();
    for (int run = 2; run <= size; run *= 2) {
        for (int gap = run / 2; gap > 0; gap /= 2) {
            int partner = i ^ gap;
            if (i < partner) {
                int low = cells[i], high = cells[partner];
                bool rising = (i & run) == 0;
                if (rising ? low > high : low < high) {
                    cells[i] = high;
                    cells[partner] = low;
                }
            }
            __syncthreads(); // the next step has other pairs
        }
    }
    if (i < cols)
        row[i] = cells[i];
}

// keys is on the host. It has rows * cols elements, row after row, and cols is at most 1024.
void bitonic_rows(int *keys, int rows, int cols) {
    size_t bytes = sizeof(int) * rows * cols;
    int *d_keys;
    CHECK(hipMalloc(&d_keys, bytes));
    CHECK(hipMemcpy(d_keys, keys, bytes, hipMemcpyHostToDevice));
    int size = 1;
    while (size < cols)
        size *= 2;
    sort_row<<<rows, size>>>(d_keys, cols);
    CHECK(hipGetLastError());
    CHECK(hipMemcpy(keys, d_keys, bytes, hipMemcpyDeviceToHost));
    CHECK(hipFree(d_keys));
}
