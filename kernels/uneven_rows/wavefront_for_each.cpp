// Every row gets one wavefront, whatever its length.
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

__global__ void multiply(const int *start, const int *column, const float *value, int rows,
                         const float *x, float *y) {
    int t = blockIdx.x * blockDim.x + threadIdx.x, row = t / warpSize, lane = t % warpSize;
    if (row >= rows)
        return;
    float sum = 0;
    for (int k = start[row] + lane; k < start[row + 1]; k += warpSize)
        sum += value[k] * x[column[k]];
    for (int offset = warpSize / 2; offset > 0; offset /= 2)
        sum += __shfl_down(sum, offset);
    if (lane == 0)
        y[row] = sum;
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

    multiply<<<(rows + 3) / 4, 256>>>(d_start, d_column, d_value, rows, d_x, d_y);
    CHECK(hipGetLastError());

    CHECK(hipMemcpy(y, d_y, rows * sizeof(float), hipMemcpyDeviceToHost));
    CHECK(hipFree(d_start));
    CHECK(hipFree(d_column));
    CHECK(hipFree(d_value));
    CHECK(hipFree(d_x));
    CHECK(hipFree(d_y));
}
