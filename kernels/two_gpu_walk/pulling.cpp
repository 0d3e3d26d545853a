// A thread for each row. Each GPU fetches the other's half, and does not send its own.
#include <cstdio>
#include <cstdlib>
#include <hip/hip_runtime.h>

#define CHECK(call)                                                                 \
    do {                                                                            \
        hipError_t status_ = (call);                                                \
        if (status_ != hipSuccess) {                                                \
            fprintf(stderr, "line %d: %s\n", __LINE__, hipGetErrorString(status_)); \
            exit(1);                                                                \
        }                                                                           \
    } while (0)

__global__ void multiply(const double *a, const double *x, double *y, int rows, int n) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= rows)
        return;
    double sum = 0;
    for (int col = 0; col < n; col++)
        sum += a[row * n + col] * x[col];
    y[row] = sum;
}

void two_gpu_walk(const double *a, double *x, int n, int steps) {
    const size_t size = sizeof(double);
    int first[2] = {0, (n + 1) / 2}, rows[2] = {(n + 1) / 2, n / 2};
    double *d_a[2], *d_x[2][2];
    hipStream_t stream[2];
    hipEvent_t done[2];
    for (int g = 0; g < 2; g++) {
        CHECK(hipSetDevice(g));
        CHECK(hipStreamCreate(&stream[g]));
        CHECK(hipEventCreate(&done[g]));
        CHECK(hipMalloc(&d_a[g], size * rows[g] * n));
        CHECK(hipMalloc(&d_x[g][0], size * n));
        CHECK(hipMalloc(&d_x[g][1], size * n));
        CHECK(hipMemcpy(d_a[g], a + first[g] * n, size * rows[g] * n, hipMemcpyHostToDevice));
        CHECK(hipMemcpy(d_x[g][0], x, size * n, hipMemcpyHostToDevice));
    }
    for (int s = 1; s <= steps; s++) {
        int to = s % 2;
        for (int g = 0; g < 2; g++) {
            CHECK(hipSetDevice(g));
            multiply<<<(rows[g] + 63) / 64, 64, 0, stream[g]>>>(d_a[g], d_x[g][1 - to],
                                                                d_x[g][to] + first[g], rows[g], n);
            CHECK(hipEventRecord(done[g], stream[g]));
        }
        for (int g = 0; g < 2 && s < steps; g++) {
            int o = 1 - g;
            CHECK(hipSetDevice(g));
            CHECK(hipStreamWaitEvent(stream[g], done[o], 0));
            CHECK(hipMemcpyPeerAsync(d_x[g][to] + first[o], g, d_x[o][to] + first[o], o,
                                     size * rows[o], stream[g]));
        }
    }
    for (int g = 0; g < 2; g++) {
        CHECK(hipSetDevice(g));
        CHECK(hipDeviceSynchronize());
    }
    for (int g = 1; g >= 0; g--) {
        CHECK(hipSetDevice(g));
        CHECK(hipMemcpy(x + first[g], d_x[g][steps % 2] + first[g], size * rows[g],
                        hipMemcpyDeviceToHost));
        CHECK(hipFree(d_a[g]));
        CHECK(hipFree(d_x[g][0]));
        CHECK(hipFree(d_x[g][1]));
        CHECK(hipEventDestroy(done[g]));
        CHECK(hipStreamDestroy(stream[g]));
    }
}
