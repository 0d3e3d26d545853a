// Rows are cut into pieces of at most 256 entries. Eight lanes share a piece.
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

__global__ void add_pieces(const int *cuts, const int *owner, int pieces, const int *column,
                           const float *value, const float *x, float *y) {
    int t = blockIdx.x * blockDim.x + threadIdx.x, piece = t / 8;
    float sum = 0;
    if (piece < pieces)
        for (int k = cuts[piece] + t % 8; k < cuts[piece + 1]; k += 8)
            sum += value[k] * x[column[k]];
    for (int offset = 4; offset > 0; offset /= 2)
        sum += __shfl_xor(sum, offset);
    if (piece < pieces && t % 8 == 0)
        atomicAdd(&y[owner[piece]], sum);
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

    std::vector<int> cuts, owner;
    for (int row = 0; row < rows; row++)
        for (int k = start[row]; k < start[row + 1]; k += 256) {
            cuts.push_back(k);
            owner.push_back(row);
        }
    cuts.push_back(start[rows]);
    int pieces = owner.size();
    int *d_cuts = to_device(cuts.data(), pieces + 1), *d_owner = to_device(owner.data(), pieces);
    CHECK(hipMemset(d_y, 0, rows * sizeof(float)));
    add_pieces<<<(pieces + 31) / 32, 256>>>(d_cuts, d_owner, pieces, d_column, d_value, d_x, d_y);
    CHECK(hipGetLastError());
    CHECK(hipFree(d_cuts));
    CHECK(hipFree(d_owner));

    CHECK(hipMemcpy(y, d_y, rows * sizeof(float), hipMemcpyDeviceToHost));
    CHECK(hipFree(d_start));
    CHECK(hipFree(d_column));
    CHECK(hipFree(d_value));
    CHECK(hipFree(d_x));
    CHECK(hipFree(d_y));
}
