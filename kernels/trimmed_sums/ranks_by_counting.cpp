// No sort: each value is compared with the whole row.
#include <cstdio>
#include <cstdlib>
#include <hip/hip_runtime.h>

#define CHECK(call)                                                         \
    do {                                                                    \
        hipError_t status_ = (call);                                        \
        if (status_ != hipSuccess) {                                        \
            fprintf(stderr, "%s: %s\n", #call, hipGetErrorString(status_)); \
            exit(1);                                                        \
        }                                                                   \
    } while (0)

constexpr int THREADS = 256;

__global__ void trim_row(const int *readings, int *sums, int length, int trim) {
    __shared__ int row[1024];
    for (int i = threadIdx.x; i < length; i += THREADS)
        row[i] = readings[blockIdx.x * length + i];
    __syncthreads();
    for (int i = threadIdx.x; i < length; i += THREADS) {
        int rank = 0, value = row[i];
        for (int j = 0; j < length; j++)
            rank += row[j] < value + (j < i);
        if (rank >= trim && rank < length - trim)
            atomicAdd(&sums[blockIdx.x], value);
    }
}

void trimmed_sums(const int *readings, int *sums, int rows, int length, int trim) {
    size_t bytes = sizeof(int) * rows * length;
    int *d_readings, *d_sums;
    CHECK(hipMalloc(&d_readings, bytes));
    CHECK(hipMalloc(&d_sums, rows * sizeof(int)));
    CHECK(hipMemcpy(d_readings, readings, bytes, hipMemcpyHostToDevice));
    CHECK(hipMemset(d_sums, 0, rows * sizeof(int)));
    trim_row<<<rows, THREADS>>>(d_readings, d_sums, length, trim);
    CHECK(hipGetLastError());
    CHECK(hipMemcpy(sums, d_sums, rows * sizeof(int), hipMemcpyDeviceToHost));
    CHECK(hipFree(d_readings));
    CHECK(hipFree(d_sums));
}
