// A weighted mean of each value and those after it, on a ring: after x[n - 1] comes x[0].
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

__global__ void mean(const float *x, const float *weight, float *out, float total, int n,
                     int taps) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float sum = 0;
    int at = i;
    for (int k = 0; k < taps; k++) {
        sum += weight[k] * x[at];
        at = at + 1 == n ? 0 : at + 1;
    }
    out[i] = sum / total;
}

void ring_mean(const float *x, const float *weight, float *out, int n, int taps) {
    float total = 0;
    for (int k = 0; k < taps; k++)
        total += weight[k];
    float *d_x, *d_weight, *d_out;
    CHECK(hipMalloc(&d_x, n * sizeof(float)));
    CHECK(hipMalloc(&d_weight, taps * sizeof(float)));
    CHECK(hipMalloc(&d_out, n * sizeof(float)));
    CHECK(hipMemcpy(d_x, x, n * sizeof(float), hipMemcpyHostToDevice));
    CHECK(hipMemcpy(d_weight, weight, taps * sizeof(float), hipMemcpyHostToDevice));

    mean<<<(n + 255) / 256, 256>>>(d_x, d_weight, d_out, total, n, taps);
    CHECK(hipGetLastError());

    CHECK(hipMemcpy(out, d_out, n * sizeof(float), hipMemcpyDeviceToHost));
    CHECK(hipFree(d_x));
    CHECK(hipFree(d_weight));
    CHECK(hipFree(d_out));
}
