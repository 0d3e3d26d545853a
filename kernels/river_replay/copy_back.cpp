// The graph holds one hour and a copy back. The hour's rain is copied into place before each
// replay.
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

__global__ void flow(const double *now, double *next, const double *shower, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    double upstream = i == 0 ? 0 : now[i - 1];
    next[i] = now[i] + (upstream - now[i]) / 4 + *shower;
}

void river_replay(double *level, const double *rain, int n, int hours) {
    size_t bytes = n * sizeof(double);
    double *d_now;
    CHECK(hipMalloc(&d_now, 2 * bytes + (hours + 1) * sizeof(double)));
    double *d_next = d_now + n, *d_shower = d_next + n, *d_rain = d_shower + 1;
    CHECK(hipMemcpy(d_now, level, bytes, hipMemcpyHostToDevice));
    CHECK(hipMemcpy(d_rain, rain, hours * sizeof(double), hipMemcpyHostToDevice));
    hipStream_t stream;
    hipGraph_t graph;
    hipGraphExec_t hour;
    CHECK(hipStreamCreate(&stream));
    CHECK(hipStreamBeginCapture(stream, hipStreamCaptureModeThreadLocal));
    flow<<<(n + 511) / 512, 512, 0, stream>>>(d_now, d_next, d_shower, n);
    CHECK(hipMemcpyAsync(d_now, d_next, bytes, hipMemcpyDeviceToDevice, stream));
    CHECK(hipStreamEndCapture(stream, &graph));
    CHECK(hipGraphInstantiate(&hour, graph, nullptr, nullptr, 0));
    for (int h = 0; h < hours; h++) {
        CHECK(
            hipMemcpyAsync(d_shower, d_rain + h, sizeof(double), hipMemcpyDeviceToDevice, stream));
        CHECK(hipGraphLaunch(hour, stream));
    }
    CHECK(hipMemcpy(level, d_now, bytes, hipMemcpyDeviceToHost));
    CHECK(hipGraphExecDestroy(hour));
    CHECK(hipGraphDestroy(graph));
    CHECK(hipStreamDestroy(stream));
    CHECK(hipFree(d_now));
}
