// Merges two sorted arrays, with an equal piece of the result for each thread.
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

const int BLOCK = 256;
const int EACH = 8;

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

__global__ void merge_pieces(const int *a, int na, const int *b, int nb, int *merged) {
    int first = (blockIdx.x * blockDim.x + threadIdx.x) * EACH;
    if (first >= na + nb)
        return;
    int i = split(a, na, b, nb, first), j = first - i;
    int end = min(first + EACH, na + nb);
    for (int k = first; k < end; k++) {
        bool from_a = j == nb || (i < na && a[i] <= b[j]);
        merged[k] = from_a ? a[i++] : b[j++];
    }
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
    int blocks = (n + BLOCK * EACH - 1) / (BLOCK * EACH);
    merge_pieces<<<blocks, BLOCK>>>(d_a, na, d_b, nb, d_merged);
    CHECK(hipGetLastError());
    CHECK(hipMemcpy(merged, d_merged, n * sizeof(int), hipMemcpyDeviceToHost));
    for (int *buffer : {d_a, d_b, d_merged})
        CHECK(hipFree(buffer));
}
