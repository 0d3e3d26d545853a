// The same algorithms on memory from hipMalloc.
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include <hip/hip_runtime.h>
#include <thrust/execution_policy.h>
#include <thrust/reduce.h>
#include <thrust/sort.h>

#define CHECK(call)                                                         \
    do {                                                                    \
        hipError_t status_ = (call);                                        \
        if (status_ != hipSuccess) {                                        \
            fprintf(stderr, "%s: %s\n", #call, hipGetErrorString(status_)); \
            exit(1);                                                        \
        }                                                                   \
    } while (0)

int customer_totals(const int *customer, const int *amount, int n, int *who, int *total) {
    size_t bytes = n * sizeof(int);
    int *keys;
    CHECK(hipMalloc(&keys, 4 * bytes));
    int *values = keys + n, *names = values + n, *sums = names + n;
    CHECK(hipMemcpy(keys, customer, bytes, hipMemcpyHostToDevice));
    CHECK(hipMemcpy(values, amount, bytes, hipMemcpyHostToDevice));
    thrust::sort_by_key(thrust::device, keys, keys + n, values);
    int count =
        thrust::reduce_by_key(thrust::device, keys, keys + n, values, names, sums).first - names;
    CHECK(hipMemcpy(who, names, count * sizeof(int), hipMemcpyDeviceToHost));
    CHECK(hipMemcpy(total, sums, count * sizeof(int), hipMemcpyDeviceToHost));
    CHECK(hipFree(keys));
    return count;
}
