// hipCUB, on a whole device and inside a kernel.
#include "../device/frame.h"
#include <hipcub/hipcub.hpp>

static int scrambled(size_t i) { return (int)((i * 7919 + 13) % 1009); }

template <class Call> static bool with_storage(Call call) {
    size_t bytes = 0;
    if (call(nullptr, bytes)) return false;
    Buffer<char> storage(bytes);
    return !call(storage.p, bytes) && !hipDeviceSynchronize();
}

CASE(scan_and_histogram) {
    const int n = 10007, bins = 7;
    Buffer<int> in(n, scrambled), sums(n), counts(bins);
    int total = 0, lowest = 0;
    for (int i = 0; i < n; i++) total += scrambled(i), lowest += scrambled(i) < 150;
    return with_storage([&](void *storage, size_t &bytes) {
               return hipcub::DeviceScan::InclusiveSum(storage, bytes, in.p, sums.p, n);
           }) &&
           with_storage([&](void *storage, size_t &bytes) {
               return hipcub::DeviceHistogram::HistogramEven(storage, bytes, in.p, counts.p, bins + 1, 0, 1050, n);
           }) &&
           sums[n - 1] == total && counts[0] == lowest;
}

__global__ void block_sum(const int *in, int n, int *sum) {
    using Reduce = hipcub::BlockReduce<int, 192>;
    __shared__ Reduce::TempStorage storage;
    int total = Reduce(storage).Sum((int)threadIdx.x < n ? in[threadIdx.x] : 0);
    if (threadIdx.x == 0) *sum = total;
}

CASE(block_reduce) {
    Buffer<int> in(131, counting), sum(1);
    block_sum<<<1, 192>>>(in.p, 131, sum.p);
    return sum[0] == 131 * 130 / 2;
}
