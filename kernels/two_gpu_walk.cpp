// Replaces x by a x, steps times over. Each of two GPUs has half of the rows of a.
#include <cstdio>
#include <cstdlib>
#include <hip/hip_runtime.h>
#include <utility>

#define CHECK(call)                                                                 \
    do {                                                                            \
        hipError_t status_ = (call);                                                \
        if (status_ != hipSuccess) {                                                \
            fprintf(stderr, "line %d: %s\n", __LINE__, hipGetErrorString(status_)); \
            exit(1);                                                                \
        }                                                                           \
    } while (0)

const int LANES = 16; // that share a row

__global__ void multiply(const double *a, const double *x, double *y, int rows, int n) {
    int thread = blockIdx.x * blockDim.x + threadIdx.x, row = thread / LANES, lane = thread % LANES;
    double sum = 0;
    for (int col = lane; row < rows && col < n; col += LANES)
        sum += a[row * n + col] * x[col];
    for (int reach = LANES / 2; reach > 0; reach /= 2)
        sum += __shfl_xor(sum, reach);
    if (row < rows && lane == 0)
        y[row] = sum;
}

// All that belongs to one GPU.
struct Part {
    int first, rows;
    double *a, *now, *next;
    hipStream_t stream;
    hipEvent_t sent;
};

void two_gpu_walk(const double *a, double *x, int n, int steps) {
    size_t bytes = n * sizeof(double);
    Part parts[2];
    for (int d = 0; d < 2; d++) {
        Part &p = parts[d];
        p.first = d == 0 ? 0 : n / 2;
        p.rows = d == 0 ? n / 2 : n - n / 2;
        CHECK(hipSetDevice(d));
        CHECK(hipStreamCreate(&p.stream));
        CHECK(hipEventCreateWithFlags(&p.sent, hipEventDisableTiming));
        CHECK(hipMalloc(&p.a, p.rows * bytes));
        CHECK(hipMalloc(&p.now, bytes));
        CHECK(hipMalloc(&p.next, bytes));
        CHECK(hipMemcpy(p.a, a + p.first * n, p.rows * bytes, hipMemcpyHostToDevice));
        CHECK(hipMemcpy(p.now, x, bytes, hipMemcpyHostToDevice));
    }

    for (int step = 0; step < steps; step++) {
        for (int d = 0; d < 2; d++) {
            Part &p = parts[d];
            double *mine = p.next + p.first, *theirs = parts[1 - d].next + p.first;
            CHECK(hipSetDevice(d)); // for the launch
            multiply<<<(p.rows * LANES + 255) / 256, 256, 0, p.stream>>>(p.a, p.now, mine, p.rows,
                                                                         n);
            CHECK(hipGetLastError());
            CHECK(hipMemcpyPeerAsync(theirs, 1 - d, mine, d, p.rows * sizeof(double), p.stream));
            CHECK(hipEventRecord(p.sent, p.stream));
        }
        for (int d = 0; d < 2; d++) {
            CHECK(hipStreamWaitEvent(parts[d].stream, parts[1 - d].sent, 0));
            std::swap(parts[d].now, parts[d].next);
        }
    }

    for (Part &p : parts)
        CHECK(hipStreamSynchronize(p.stream));
    CHECK(hipMemcpy(x, parts[1].now, bytes, hipMemcpyDeviceToHost));
    for (Part &p : parts) {
        CHECK(hipFree(p.a));
        CHECK(hipFree(p.now));
        CHECK(hipFree(p.next));
        CHECK(hipEventDestroy(p.sent));
        CHECK(hipStreamDestroy(p.stream));
    }
    CHECK(hipSetDevice(0));
}
