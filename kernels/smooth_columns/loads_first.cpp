// Smooths down the columns with the weights 1 4 6 4 1. `in` has rows + 4 rows, and `out` has rows.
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

const int EACH = 4; // rows of `out` for each thread

__global__ void smooth(const float *in, float *out, int rows, int cols) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int first = blockIdx.y * EACH;
    if (x >= cols)
        return;
    float v[EACH + 4];
#pragma unroll
    for (int k = 0; k < EACH + 4; k++)
        v[k] = first + k < rows + 4 ? in[(first + k) * cols + x] : 0;
#pragma unroll
    for (int k = 0; k < EACH; k++)
        if (first + k < rows)
            out[(first + k) * cols + x] =
                (v[k] + v[k + 4] + 4 * (v[k + 1] + v[k + 3]) + 6 * v[k + 2]) * 0.0625f;
}

void smooth_columns(const float *in, float *out, int rows, int cols) {
    size_t in_bytes = (size_t)(rows + 4) * cols * sizeof(float);
    size_t out_bytes = (size_t)rows * cols * sizeof(float);
    float *d_in, *d_out;
    CHECK(hipMalloc(&d_in, in_bytes));
    CHECK(hipMalloc(&d_out, out_bytes));
    CHECK(hipMemcpy(d_in, in, in_bytes, hipMemcpyHostToDevice));

    dim3 grid((cols + 255) / 256, (rows + EACH - 1) / EACH);
    smooth<<<grid, 256>>>(d_in, d_out, rows, cols);
    CHECK(hipGetLastError());

    CHECK(hipMemcpy(out, d_out, out_bytes, hipMemcpyDeviceToHost));
    CHECK(hipFree(d_in));
    CHECK(hipFree(d_out));
}
