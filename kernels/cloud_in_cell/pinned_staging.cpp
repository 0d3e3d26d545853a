// Two particles for each thread. The result goes home through pinned memory, by a copy.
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

__global__ void deposit(const float *position, float *mass, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        float x = position[i], below = floorf(x);
        float *point = mass + (int)below;
        unsafeAtomicAdd(point + 1, x - below);
        unsafeAtomicAdd(point, below + 1 - x);
    }
}

void cloud_in_cell(const float *position, float *mass, int n, int points) {
    float *d_all, *staging;
    size_t bytes = points * sizeof(float);
    CHECK(hipMalloc(&d_all, n * sizeof(float) + bytes));
    CHECK(hipHostMalloc(&staging, bytes));
    CHECK(hipMemcpy(d_all, position, n * sizeof(float), hipMemcpyHostToDevice));
    CHECK(hipMemset(d_all + n, 0, bytes));
    deposit<<<(n + 255) / 256, 128>>>(d_all, d_all + n, n);
    CHECK(hipMemcpy(staging, d_all + n, bytes, hipMemcpyDeviceToHost));
    memcpy(mass, staging, bytes);
    CHECK(hipHostFree(staging));
    CHECK(hipFree(d_all));
}
