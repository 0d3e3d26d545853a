// Each thread finds the place of its key by looking at the whole row.
#include <hip/hip_runtime.h>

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

__global__ void sort_row(int *keys, int cols) {
    __shared__ int cells[1024];
    int *row = keys + blockIdx.x * cols;
    int i = threadIdx.x, own = row[i], place = 0;
    cells[i] = own;
    __syncthreads();
    for (int k = 0; k < cols; k++)
        place += cells[k] < own || (cells[k] == own && k < i);
    row[place] = own;
}

// keys is on the host. It has rows * cols elements, row after row, and cols is at most 1024.
void bitonic_rows(int *keys, int rows, int cols) {
    size_t bytes = sizeof(int) * rows * cols;
    int *d_keys;
    CHECK(hipMalloc(&d_keys, bytes));
    CHECK(hipMemcpy(d_keys, keys, bytes, hipMemcpyHostToDevice));
    sort_row<<<rows, cols>>>(d_keys, cols);
    CHECK(hipGetLastError());
    CHECK(hipMemcpy(keys, d_keys, bytes, hipMemcpyDeviceToHost));
    CHECK(hipFree(d_keys));
}
