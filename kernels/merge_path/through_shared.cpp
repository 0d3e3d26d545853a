// Each block finds its parts of a and b, and merges them by rank in shared memory.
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

const int TILE = 256;

// How many of the first k merged elements come from a.
__device__ int split(const int *a, int na, const int *b, int nb, int k) {
    int low = max(0, k - nb), high = min(k, na);
    while (low < high) {
        int i = low + (high - low) / 2;
        if (a[i] <= b[k - i - 1])
            low = i + 1;
        else
            high = i;
    }
    return low;
}

__global__ void merge_tiles(const int *a, int na, const int *b, int nb, int *merged) {
    __shared__ int cut[2], s[TILE];
    int t = threadIdx.x, first = blockIdx.x * TILE, count = min(TILE, na + nb - first);
    if (t < 2)
        cut[t] = split(a, na, b, nb, first + t * count);
    __syncthreads();
    int of_a = cut[1] - cut[0];
    if (t < count)
        s[t] = t < of_a ? a[cut[0] + t] : b[first - cut[0] + t - of_a];
    __syncthreads();
    if (t >= count)
        return;
    int own = s[t], low = t < of_a ? of_a : 0, high = t < of_a ? count : of_a;
    while (low < high) {
        int middle = (low + high) / 2;
        if (t < of_a ? s[middle] < own : s[middle] <= own)
            low = middle + 1;
        else
            high = middle;
    }
    merged[first + t + low - of_a] = own;
}

int *to_device(const int *values, int count) {
    int *d_values;
    CHECK(hipMalloc(&d_values, count * sizeof(int)));
    CHECK(hipMemcpy(d_values, values, count * sizeof(int), hipMemcpyHostToDevice));
    return d_values;
}

// All arrays are on the host. a and b rise, and neither is empty. merged has room for na + nb.
void merge_path(const int *a, int na, const int *b, int nb, int *merged) {
    int n = na + nb;
    int *d_a = to_device(a, na), *d_b = to_device(b, nb), *d_merged;
    CHECK(hipMalloc(&d_merged, n * sizeof(int)));
    merge_tiles<<<(n + TILE - 1) / TILE, TILE>>>(d_a, na, d_b, nb, d_merged);
    CHECK(hipGetLastError());
    CHECK(hipMemcpy(merged, d_merged, n * sizeof(int), hipMemcpyDeviceToHost));
    for (int *buffer : {d_a, d_b, d_merged})
        CHECK(hipFree(buffer));
}
