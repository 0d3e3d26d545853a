// No transform: each sample is a weighted sum of its whole signal.
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <hip/hip_runtime.h>

#define CHECK(call)                                                         \
    do {                                                                    \
        hipError_t status_ = (call);                                        \
        if (status_ != hipSuccess) {                                        \
            fprintf(stderr, "%s: %s\n", #call, hipGetErrorString(status_)); \
            exit(1);                                                        \
        }                                                                   \
    } while (0)

__global__ void smooth(const float *in, float *out, int length, int highest) {
    const float *row = in + blockIdx.x * length;
    for (int i = threadIdx.x; i < length; i += blockDim.x) {
        float sum = 0;
        for (int j = 0; j < length; j++) {
            int apart = abs(i - j), wide = 2 * highest + 1;
            float step = 3.14159265f / length;
            sum += row[j] *
                   (apart ? sinf(step * (wide * apart % (2 * length))) / sinf(step * apart) : wide);
        }
        out[blockIdx.x * length + i] = sum / length;
    }
}

void low_pass(float *signals, int count, int length, int highest) {
    size_t bytes = sizeof(float) * count * length;
    float *in, *out;
    CHECK(hipMalloc(&in, bytes));
    CHECK(hipMalloc(&out, bytes));
    CHECK(hipMemcpy(in, signals, bytes, hipMemcpyHostToDevice));
    smooth<<<count, 64>>>(in, out, length, highest);
    CHECK(hipMemcpy(signals, out, bytes, hipMemcpyDeviceToHost));
    CHECK(hipFree(in));
    CHECK(hipFree(out));
}
