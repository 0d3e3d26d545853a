// The sound of a struck bell at each time t[i]: the sum over its tones k of
// exp(-decay[k] * t[i]) * sin(pitch[k] * t[i]).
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

__global__ void ring(const float *t, const float *decay, const float *pitch, float *sound, int n,
                     int tones) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float now = t[i], sum = 0;
    for (int k = 0; k < tones; k++)
        sum += __expf(-decay[k] * now) * __sinf(pitch[k] * now);
    sound[i] = sum;
}

float *on_device(const float *values, int count) {
    float *copy;
    CHECK(hipMalloc(&copy, count * sizeof(float)));
    CHECK(hipMemcpy(copy, values, count * sizeof(float), hipMemcpyHostToDevice));
    return copy;
}

void ring_bell(const float *t, const float *decay, const float *pitch, float *sound, int n,
               int tones) {
    float *d_t = on_device(t, n), *d_sound;
    float *d_decay = on_device(decay, tones), *d_pitch = on_device(pitch, tones);
    CHECK(hipMalloc(&d_sound, n * sizeof(float)));

    ring<<<(n + 255) / 256, 256>>>(d_t, d_decay, d_pitch, d_sound, n, tones);
    CHECK(hipGetLastError());

    CHECK(hipMemcpy(sound, d_sound, n * sizeof(float), hipMemcpyDeviceToHost));
    CHECK(hipFree(d_t));
    CHECK(hipFree(d_decay));
    CHECK(hipFree(d_pitch));
    CHECK(hipFree(d_sound));
}
