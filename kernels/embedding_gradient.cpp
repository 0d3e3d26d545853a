// The gradient of an embedding: row r of sums is the sum of the rows i of dy with ids[i] == r.
//   ids   [n], each from 0 to rows - 1
//   dy    [n][width]
//   sums  [rows][width]
#include <cstdio>
#include <cstdlib>
#include <hip/hip_runtime.h>

#define CHECK(call)                                                                         \
    do {                                                                                    \
        hipError_t status_ = (call);                                                        \
        if (status_ != hipSuccess) {                                                        \
            fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, hipGetErrorString(status_)); \
            exit(1);                                                                        \
        }                                                                                   \
    } while (0)

constexpr int CHUNK = 16; // rows of dy for each thread

__global__ void scatter(const int *ids, const float *dy, float *sums, int n, int width) {
    int thread = blockIdx.x * blockDim.x + threadIdx.x;
    int col = thread % width, first = thread / width * CHUNK;
    if (first >= n)
        return;

    int id = ids[first];
    float sum = 0;
    for (int i = first; i < min(first + CHUNK, n); i++) {
        int next = ids[i];
        if (next != id) {
            atomicAdd(&sums[id * width + col], sum); // a run has ended
            id = next;
            sum = 0;
        }
        sum += dy[i * width + col];
    }
    atomicAdd(&sums[id * width + col], sum); // the last run
}

template <typename T> T *to_device(const T *values, size_t n) {
    T *copy;
    CHECK(hipMalloc(&copy, n * sizeof(T)));
    CHECK(hipMemcpy(copy, values, n * sizeof(T), hipMemcpyHostToDevice));
    return copy;
}

void embedding_gradient(const int *ids, const float *dy, float *sums, int n, int rows, int width) {
    int *d_ids = to_device(ids, n);
    float *d_dy = to_device(dy, n * width);
    float *d_sums;
    CHECK(hipMalloc(&d_sums, rows * width * sizeof(float)));

    CHECK(hipMemset(d_sums, 0, rows * width * sizeof(float)));
    int threads = (n + CHUNK - 1) / CHUNK * width;
    scatter<<<(threads + 255) / 256, 256>>>(d_ids, d_dy, d_sums, n, width);
    CHECK(hipGetLastError());

    CHECK(hipMemcpy(sums, d_sums, rows * width * sizeof(float), hipMemcpyDeviceToHost));
    CHECK(hipFree(d_ids));
    CHECK(hipFree(d_dy));
    CHECK(hipFree(d_sums));
}
