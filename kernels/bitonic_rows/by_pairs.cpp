// Threads take pairs, and each merge starts with a mirrored step, so no padding is needed.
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

__device__ void order(int *s, int a, int b, int cols) {
    if (b < cols) {
        int x = s[a], y = s[b];
        s[a] = min(x, y);
        s[b] = max(x, y);
    }
}

__global__ void sort_row(int *keys, int cols) {
    extern __shared__ int s[];
    for (int i = threadIdx.x; i < cols; i += blockDim.x)
        s[i] = keys[blockIdx.x * cols + i];
    for (int half = 1; half < cols; half *= 2)
        for (int gap = half; gap > 0; gap /= 2) {
            __syncthreads();
            for (int pair = threadIdx.x; pair < 512; pair += blockDim.x) {
                int a = 2 * pair - (pair & (gap - 1));
                order(s, a, gap == half ? a ^ (2 * half - 1) : a + gap, cols);
            }
        }
    __syncthreads();
    for (int i = threadIdx.x; i < cols; i += blockDim.x)
        keys[blockIdx.x * cols + i] = s[i];
}

// keys is on the host. It has rows * cols elements, row after row, and cols is at most 1024.
void bitonic_rows(int *keys, int rows, int cols) {
    size_t bytes = sizeof(int) * rows * cols;
    int *d_keys;
    CHECK(hipMalloc(&d_keys, bytes));
    CHECK(hipMemcpy(d_keys, keys, bytes, hipMemcpyHostToDevice));
    sort_row<<<rows, 128, cols * sizeof(int)>>>(d_keys, cols);
    CHECK(hipGetLastError());
    CHECK(hipMemcpy(keys, d_keys, bytes, hipMemcpyDeviceToHost));
    CHECK(hipFree(d_keys));
}
