// Follows a river hour by hour, by replaying a graph.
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

// Works out the hour *clock + ahead.
__global__ void flow(const double *now, double *next, const double *rain, const int *clock,
                     int ahead, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        next[i] = 0.75 * now[i] + (i > 0 ? 0.25 * now[i - 1] : 0) + rain[*clock + ahead];
}

__global__ void tick(int *clock) {
    *clock += 2;
}

void river_replay(double *level, const double *rain, int n, int hours) {
    double *d_even, *d_odd, *d_rain;
    int *d_clock, blocks = (n + 255) / 256;
    CHECK(hipMalloc(&d_even, n * sizeof(double)));
    CHECK(hipMalloc(&d_odd, n * sizeof(double)));
    CHECK(hipMalloc(&d_rain, hours * sizeof(double)));
    CHECK(hipMalloc(&d_clock, sizeof(int)));
    CHECK(hipMemcpy(d_even, level, n * sizeof(double), hipMemcpyHostToDevice));
    CHECK(hipMemcpy(d_rain, rain, hours * sizeof(double), hipMemcpyHostToDevice));
    CHECK(hipMemset(d_clock, 0, sizeof(int)));

    // The graph holds two hours, so it ends in the buffer in which it began.
    hipStream_t stream;
    hipGraph_t graph;
    hipGraphExec_t two_hours;
    CHECK(hipStreamCreate(&stream));
    CHECK(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
    flow<<<blocks, 256, 0, stream>>>(d_even, d_odd, d_rain, d_clock, 0, n);
    flow<<<blocks, 256, 0, stream>>>(d_odd, d_even, d_rain, d_clock, 1, n);
    tick<<<1, 1, 0, stream>>>(d_clock);
    CHECK(hipStreamEndCapture(stream, &graph));
    CHECK(hipGraphInstantiate(&two_hours, graph, nullptr, nullptr, 0));

    for (int pair = 0; pair < hours / 2; pair++)
        CHECK(hipGraphLaunch(two_hours, stream));
    double *d_result = d_even;
    if (hours % 2 == 1) {
        d_result = d_odd;
        flow<<<blocks, 256, 0, stream>>>(d_even, d_result, d_rain, d_clock, 0, n);
    }
    CHECK(hipGetLastError());
    CHECK(hipStreamSynchronize(stream));
    CHECK(hipMemcpy(level, d_result, n * sizeof(double), hipMemcpyDeviceToHost));

    CHECK(hipGraphExecDestroy(two_hours));
    CHECK(hipGraphDestroy(graph));
    CHECK(hipStreamDestroy(stream));
    CHECK(hipFree(d_even));
    CHECK(hipFree(d_odd));
    CHECK(hipFree(d_rain));
    CHECK(hipFree(d_clock));
}
