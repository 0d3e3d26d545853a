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

const int BLOCK = 256;

// A block for each clip.
__global__ void add_squares(const __half *samples, float *energy, int length) {
    const __half *clip = samples + blockIdx.x * length;
    float mine = 0;
    for (int i = threadIdx.x; i < length; i += BLOCK) {
        float sample = __half2float(clip[i]);
        mine += sample * sample;
    }

    __shared__ float cell[BLOCK];
    cell[threadIdx.x] = mine;
    __syncthreads();
    for (int live = BLOCK / 2; live > 0; live /= 2) {
        if (threadIdx.x < live)
            cell[threadIdx.x] += cell[threadIdx.x + live];
        __syncthreads();
    }
    if (threadIdx.x == 0)
        energy[blockIdx.x] = cell[0];
}

// samples holds the bits of clips x length halves, one clip after another.
void clip_energy(const uint16_t *samples, float *energy, int clips, int length) {
    size_t count = (size_t)clips * length;
    __half *d_samples;
    float *d_energy;
    CHECK(hipMalloc(&d_samples, count * sizeof *d_samples));
    CHECK(hipMalloc(&d_energy, clips * sizeof(float)));
    CHECK(hipMemcpy(d_samples, samples, count * sizeof *d_samples, hipMemcpyHostToDevice));

    add_squares<<<clips, BLOCK>>>(d_samples, d_energy, length);
    CHECK(hipGetLastError());

    CHECK(hipMemcpy(energy, d_energy, clips * sizeof(float), hipMemcpyDeviceToHost));
    CHECK(hipFree(d_samples));
    CHECK(hipFree(d_energy));
}
