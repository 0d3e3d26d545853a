// Merges two sorted logs, and says where each entry came from.
#include <hip/hip_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <initializer_list>

#define CHECK(call)                                                                 \
    do {                                                                            \
        hipError_t status_ = (call);                                                \
        if (status_ != hipSuccess) {                                                \
            fprintf(stderr, "line %d: %s\n", __LINE__, hipGetErrorString(status_)); \
            exit(1);                                                                \
        }                                                                           \
    } while (0)

// How many of the n sorted times come before this one.
__device__ int count_before(const int *sorted, int n, int time) {
    int low = 0, high = n;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (sorted[middle] < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

__global__ void place_all(const int *a, int na, const int *b, int nb, int *merged, int *origin) {
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    if (t >= na + nb)
        return;
    int time, place;
    if (t < na) {
        time = a[t];
        place = t + count_before(b, nb, time);
    } else {
        time = b[t - na];
        place = t - na + count_before(a, na, time);
    }
    merged[place] = time;
    origin[place] = t;
}

int *to_device(const int *values, int count) {
    int *d_values;
    CHECK(hipMalloc(&d_values, count * sizeof(int)));
    CHECK(hipMemcpy(d_values, values, count * sizeof(int), hipMemcpyHostToDevice));
    return d_values;
}

int *device_ints(int count) {
    int *d_values;
    CHECK(hipMalloc(&d_values, count * sizeof(int)));
    return d_values;
}

// All arrays are on the host. origin is i for a[i], and na + j for b[j].
void merge_ties(const int *a, int na, const int *b, int nb, int *merged, int *origin) {
    int n = na + nb;
    int *d_a = to_device(a, na), *d_b = to_device(b, nb);
    int *d_merged = device_ints(n), *d_origin = device_ints(n);
    place_all<<<(n + 255) / 256, 256>>>(d_a, na, d_b, nb, d_merged, d_origin);
    CHECK(hipGetLastError());
    CHECK(hipMemcpy(merged, d_merged, n * sizeof(int), hipMemcpyDeviceToHost));
    CHECK(hipMemcpy(origin, d_origin, n * sizeof(int), hipMemcpyDeviceToHost));
    for (int *buffer : {d_a, d_b, d_merged, d_origin})
        CHECK(hipFree(buffer));
}
