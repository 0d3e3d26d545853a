// Turns the raw readings of some sensors into the change of temperature from sample to sample.
// Each matrix has a row for each sample, and a column for each sensor.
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

constexpr int IDLE_SAMPLES = 4;

// A sensor's offset is the mean of what it read while it was idle.
__global__ void find_offsets(const float *idle, float *offsets, int sensors) {
    int sensor = blockIdx.x * blockDim.x + threadIdx.x;
    if (sensor < sensors) {
        float sum = 0;
        for (int sample = 0; sample < IDLE_SAMPLES; sample++)
            sum += idle[sample * sensors + sensor];
        offsets[sensor] = sum / IDLE_SAMPLES;
    }
}

// At temperature t, a sensor reads t + t^3. Newton's method finds t.
__device__ float temperature(float reading) {
    float t = reading;
    for (int step = 0; step < 10; step++)
        t -= (t + t * t * t - reading) / (1 + 3 * t * t);
    return t;
}

__global__ void convert(float *values, const float *offsets, int samples, int sensors) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < samples * sensors)
        values[i] = temperature(values[i] - offsets[i % sensors]);
}

__global__ void subtract(const float *values, float *change, int n, int sensors) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        change[i] = i < sensors ? 0 : values[i] - values[i - sensors];
}

void calibrate(const float *raw, const float *idle, float *change, int samples, int sensors) {
    int n = samples * sensors;
    size_t bytes = n * sizeof(float), row_bytes = sensors * sizeof(float);
    float *d_values, *d_idle, *d_offsets, *d_change;
    CHECK(hipMalloc(&d_values, bytes));
    CHECK(hipMalloc(&d_change, bytes));
    CHECK(hipMalloc(&d_idle, IDLE_SAMPLES * row_bytes));
    CHECK(hipMalloc(&d_offsets, row_bytes));
    CHECK(hipMemcpy(d_values, raw, bytes, hipMemcpyHostToDevice));
    CHECK(hipMemcpy(d_idle, idle, IDLE_SAMPLES * row_bytes, hipMemcpyHostToDevice));

    find_offsets<<<sensors, 1>>>(d_idle, d_offsets, sensors);
    CHECK(hipGetLastError());
    convert<<<(n + 255) / 256, 256>>>(d_values, d_offsets, samples, sensors);
    CHECK(hipGetLastError());
    subtract<<<(n + 255) / 256, 256>>>(d_values, d_change, n, sensors);
    CHECK(hipGetLastError());

    CHECK(hipMemcpy(change, d_change, bytes, hipMemcpyDeviceToHost));
    CHECK(hipFree(d_values));
    CHECK(hipFree(d_change));
    CHECK(hipFree(d_idle));
    CHECK(hipFree(d_offsets));
}
