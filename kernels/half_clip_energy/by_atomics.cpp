// The energy of each sound clip: the sum of the squares of its samples, which are halves.
#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>

#define CHECK(call)                                                                         \
    do {                                                                                    \
        hipError_t status_ = (call);                                                        \
        if (status_ != hipSuccess) {                                                        \
            fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, hipGetErrorString(status_)); \
            exit(1);                                                                        \
        }                                                                                   \
    } while (0)

const int BLOCK = 64;

__global__ void add_squares(const __half *samples, float *energy, int length) {
    float mine = 0;
    for (int i = threadIdx.x; i < length; i += blockDim.x) {
        float sample = samples[blockIdx.x * length + i];
        mine = fmaf(sample, sample, mine);
    }
    atomicAdd(&energy[blockIdx.x], mine);
}

// samples holds the bits of clips x length halves, one clip after another.
void clip_energy(const uint16_t *samples, float *energy, int clips, int length) {
    size_t count = (size_t)clips * length;
    __half *d_samples;
    float *d_energy;
    CHECK(hipMalloc(&d_samples, count * sizeof *d_samples));
    CHECK(hipMalloc(&d_energy, clips * sizeof(float)));
    CHECK(hipMemcpy(d_samples, samples, count * sizeof *d_samples, hipMemcpyHostToDevice));

    CHECK(hipMemset(d_energy, 0, clips * sizeof(float)));
    add_squares<<<clips, BLOCK>>>(d_samples, d_energy, length);
    CHECK(hipGetLastError());

    CHECK(hipMemcpy(energy, d_energy, clips * sizeof(float), hipMemcpyDeviceToHost));
    CHECK(hipFree(d_samples));
    CHECK(hipFree(d_energy));
}
