// Adds an echo to each clip of sound. Clip c is samples[starts[c]] up to samples[starts[c + 1]].
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <hip/hip_runtime.h>

#define CHECK(call)                                                                 \
    do {                                                                            \
        hipError_t status_ = (call);                                                \
        if (status_ != hipSuccess) {                                                \
            fprintf(stderr, "line %d: %s\n", __LINE__, hipGetErrorString(status_)); \
            exit(1);                                                                \
        }                                                                           \
    } while (0)

const int DELAY = 40;

__global__ void add_echo(const float *dry, float *wet, int length) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < length)
        wet[i] = dry[i] + (i >= DELAY ? 0.5f * dry[i - DELAY] : 0);
}

void echo_clips(const float *samples, const int *starts, float *result, int clips) {
    size_t all_bytes = starts[clips] * sizeof(float);
    float *in, *out;
    CHECK(hipHostMalloc(&in, all_bytes));
    CHECK(hipHostMalloc(&out, all_bytes));
    memcpy(in, samples, all_bytes);
    hipStream_t upload, work;
    hipEvent_t arrived;
    CHECK(hipStreamCreate(&upload));
    CHECK(hipStreamCreate(&work));
    CHECK(hipEventCreateWithFlags(&arrived, hipEventDisableTiming));

    for (int c = 0; c < clips; c++) {
        int length = starts[c + 1] - starts[c];
        size_t bytes = length * sizeof(float);
        float *d_dry, *d_wet;
        CHECK(hipMallocAsync((void **)&d_dry, bytes, upload));
        CHECK(hipMemcpyAsync(d_dry, in + starts[c], bytes, hipMemcpyHostToDevice, upload));
        CHECK(hipEventRecord(arrived, upload));
        CHECK(hipMallocAsync((void **)&d_wet, bytes, work));

        CHECK(hipStreamWaitEvent(work, arrived, 0));
        add_echo<<<(length + 255) / 256, 256, 0, work>>>(d_dry, d_wet, length);
        CHECK(hipGetLastError());
        CHECK(hipMemcpyAsync(out + starts[c], d_wet, bytes, hipMemcpyDeviceToHost, work));

        CHECK(hipFreeAsync(d_dry, work));
        CHECK(hipFreeAsync(d_wet, work));
    }

    CHECK(hipDeviceSynchronize());
    memcpy(result, out, all_bytes);
    CHECK(hipEventDestroy(arrived));
    CHECK(hipStreamDestroy(upload));
    CHECK(hipStreamDestroy(work));
    CHECK(hipHostFree(in));
    CHECK(hipHostFree(out));
}
