// Sorts the rows on the host, and leaves only the sums to the GPU.
#include <algorithm>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

#include <hip/hip_runtime.h>
#include <hipcub/hipcub.hpp>

#define CHECK(call)                                                         \
    do {                                                                    \
        hipError_t status_ = (call);                                        \
        if (status_ != hipSuccess) {                                        \
            fprintf(stderr, "%s: %s\n", #call, hipGetErrorString(status_)); \
            exit(1);                                                        \
        }                                                                   \
    } while (0)

constexpr int THREADS = 256, ITEMS = 4;

__global__ void trim_row(const int *readings, int *sums, int length, int trim) {
    using Reduce = hipcub::BlockReduce<int, THREADS>;
    __shared__ Reduce::TempStorage reduce_storage;

    const int *row = readings + blockIdx.x * length;
    int items[ITEMS];
    for (int k = 0; k < ITEMS; k++) {
        int at = threadIdx.x * ITEMS + k;
        items[k] = at < length ? row[at] : INT_MAX;
    }

    int mine = 0;
    for (int k = 0; k < ITEMS; k++) {
        int rank = threadIdx.x * ITEMS + k;
        if (rank >= trim && rank < length - trim)
            mine += items[k];
    }
    int sum = Reduce(reduce_storage).Sum(mine);
    if (threadIdx.x == 0)
        sums[blockIdx.x] = sum;
}

void trimmed_sums(const int *readings, int *sums, int rows, int length, int trim) {
    std::vector<int> sorted(readings, readings + rows * length);
    for (int r = 0; r < rows; r++)
        std::sort(sorted.begin() + r * length, sorted.begin() + (r + 1) * length);
    size_t bytes = sizeof(int) * rows * length;
    int *d_readings, *d_sums;
    CHECK(hipMalloc(&d_readings, bytes));
    CHECK(hipMalloc(&d_sums, rows * sizeof(int)));
    CHECK(hipMemcpy(d_readings, sorted.data(), bytes, hipMemcpyHostToDevice));
    trim_row<<<rows, THREADS>>>(d_readings, d_sums, length, trim);
    CHECK(hipGetLastError());
    CHECK(hipMemcpy(sums, d_sums, rows * sizeof(int), hipMemcpyDeviceToHost));
    CHECK(hipFree(d_readings));
    CHECK(hipFree(d_sums));
}
