// Multiplies a sparse matrix, whose rows differ greatly in length, by a vector.
#include <hip/hip_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

#define CHECK(call)                                                                 \
    do {                                                                            \
        hipError_t status_ = (call);                                                \
        if (status_ != hipSuccess) {                                                \
            fprintf(stderr, "line %d: %s\n", __LINE__, hipGetErrorString(status_)); \
            exit(1);                                                                \
        }                                                                           \
    } while (0)

const int BLOCK = 1024;
const int SHORT = 32; // the most entries that one thread takes alone

__global__ void short_rows(const int *start, const int *column, const float *value, int rows,
                           const float *x, float *y) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= rows)
        return;
    int first = start[row], end = start[row + 1];
    if (end - first > SHORT)
        return;
    float sum = 0;
    for (int k = first; k < end; k++)
        sum += value[k] * x[column[k]];
    y[row] = sum;
}

// A block for each row in the list.
__global__ void long_rows(const int *start, const int *column, const float *value, const int *list,
                          const float *x, float *y) {
    __shared__ float sums[BLOCK];
    int t = threadIdx.x, row = list[blockIdx.x], end = start[row + 1];
    float sum = 0;
    for (int k = start[row] + t; k < end; k += BLOCK)
        sum += value[k] * x[column[k]];
    sums[t] = sum;
    for (int half = BLOCK / 2; half > 0; half /= 2) {
        __syncthreads();
        if (t < half)
            sums[t] += sums[t + half];
    }
    if (t == 0)
        y[row] = sums[0];
}

template <typename T> T *to_device(const T *values, size_t count) {
    T *d_values;
    CHECK(hipMalloc(&d_values, count * sizeof(T)));
    CHECK(hipMemcpy(d_values, values, count * sizeof(T), hipMemcpyHostToDevice));
    return d_values;
}

// All arrays are on the host. Row r has the entries from start[r] to start[r + 1] - 1, so column
// and value have start[rows] elements. x has cols elements, and y has rows.
void uneven_rows(const int *start, const int *column, const float *value, int rows, int cols,
                 const float *x, float *y) {
    int *d_start = to_device(start, rows + 1), *d_column = to_device(column, start[rows]);
    float *d_value = to_device(value, start[rows]), *d_x = to_device(x, cols), *d_y;
    CHECK(hipMalloc(&d_y, rows * sizeof(float)));

    short_rows<<<(rows + BLOCK - 1) / BLOCK, BLOCK>>>(d_start, d_column, d_value, rows, d_x, d_y);
    CHECK(hipGetLastError());

    std::vector<int> list;
    for (int row = 0; row < rows; row++)
        if (start[row + 1] - start[row] > SHORT)
            list.push_back(row);
    if (!list.empty()) {
        int *d_list = to_device(list.data(), list.size());
        long_rows<<<list.size(), BLOCK>>>(d_start, d_column, d_value, d_list, d_x, d_y);
        CHECK(hipGetLastError());
        CHECK(hipFree(d_list));
    }

    CHECK(hipMemcpy(y, d_y, rows * sizeof(float), hipMemcpyDeviceToHost));
    CHECK(hipFree(d_start));
    CHECK(hipFree(d_column));
    CHECK(hipFree(d_value));
    CHECK(hipFree(d_x));
    CHECK(hipFree(d_y));
}
