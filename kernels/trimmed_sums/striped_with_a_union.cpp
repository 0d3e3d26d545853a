// Another block size, the library's load, a striped result and one piece of storage for all.
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>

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

constexpr int THREADS = 128, ITEMS = 8;
using Load = hipcub::BlockLoad<int, THREADS, ITEMS>;
using Sort = hipcub::BlockRadixSort<int, THREADS, ITEMS>;
using Reduce = hipcub::BlockReduce<int, THREADS>;

__global__ void trim_row(const int *readings, int *sums, int length, int trim) {
    __shared__ union {
        Load::TempStorage load;
        Sort::TempStorage sort;
        Reduce::TempStorage reduce;
    } storage;
    int items[ITEMS];
    Load(storage.load).Load(readings + blockIdx.x * length, items, length, INT_MIN);
    __syncthreads();
    Sort(storage.sort).SortDescendingBlockedToStriped(items);
    __syncthreads();
    for (int k = 0; k < ITEMS; k++) {
        int rank = k * THREADS + threadIdx.x;
        if (rank < trim || rank >= length - trim)
            items[k] = 0;
    }
    int sum = Reduce(storage.reduce).Sum(items);
    if (threadIdx.x == 0)
        sums[blockIdx.x] = sum;
}

void trimmed_sums(const int *readings, int *sums, int rows, int length, int trim) {
    size_t bytes = sizeof(int) * rows * length;
    int *d_readings, *d_sums;
    CHECK(hipMalloc(&d_readings, bytes));
    CHECK(hipMalloc(&d_sums, rows * sizeof(int)));
    CHECK(hipMemcpy(d_readings, readings, bytes, hipMemcpyHostToDevice));
    trim_row<<<rows, THREADS>>>(d_readings, d_sums, length, trim);
    CHECK(hipGetLastError());
    CHECK(hipMemcpy(sums, d_sums, rows * sizeof(int), hipMemcpyDeviceToHost));
    CHECK(hipFree(d_readings));
    CHECK(hipFree(d_sums));
}
