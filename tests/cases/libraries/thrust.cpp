// rocThrust, held to the C++ library.
#include "../device/frame.h"
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <thrust/unique.h>

#include <algorithm>
#include <numeric>

static std::vector<int> scrambled(int n) {
    std::vector<int> values(n);
    for (int i = 0; i < n; i++) values[i] = (i * 7919 + 13) % 1009 - 500;
    return values;
}

static bool holds(const thrust::device_vector<int> &device, const std::vector<int> &expected) {
    std::vector<int> got(expected.size());
    thrust::copy_n(device.begin(), got.size(), got.begin());
    return got == expected;
}

CASE(sums) {
    bool right = true;
    for (int n : {1, 65, 10007}) {
        std::vector<int> host = scrambled(n);
        thrust::device_vector<int> device(host.begin(), host.end());
        right &= thrust::reduce(device.begin(), device.end()) == std::accumulate(host.begin(), host.end(), 0);
        thrust::inclusive_scan(device.begin(), device.end(), device.begin());
        std::partial_sum(host.begin(), host.end(), host.begin());
        right &= holds(device, host);
    }
    return right;
}

CASE(sort_and_unique) {
    bool right = true;
    for (int n : {1, 65, 10007}) {
        std::vector<int> host = scrambled(n);
        thrust::device_vector<int> device(host.begin(), host.end());
        thrust::sort(device.begin(), device.end());
        std::sort(host.begin(), host.end());
        right &= holds(device, host);
        host.erase(std::unique(host.begin(), host.end()), host.end());
        right &= thrust::unique(device.begin(), device.end()) - device.begin() == (long)host.size() && holds(device, host);
    }
    return right;
}

CASE(one_too_many) {
    Buffer<int> values(1000, one);
    thrust::device_ptr<int> first(values.p);
    return thrust::reduce(first, first + 1001) > 0; // <- one_too_many: out-of-bounds
}
