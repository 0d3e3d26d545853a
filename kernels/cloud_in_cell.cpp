// Spreads each particle's unit of mass over the two grid points beside it.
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

__global__ void deposit(const float *position, float *mass, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        int left = (int)position[i];
        float part = position[i] - left;
        unsafeAtomicAdd(&mass[left], 1 - part);
        unsafeAtomicAdd(&mass[left + 1], part);
    }
}

void cloud_in_cell(const float *position, float *mass, int n, int points) {
    float *d_position, *d_mass;
    CHECK(hipMalloc(&d_position, n * sizeof(float)));
    CHECK(hipMalloc(&d_mass, points * sizeof(float)));
    CHECK(hipMemcpy(d_position, position, n * sizeof(float), hipMemcpyHostToDevice));
    CHECK(hipMemset(d_mass, 0, points * sizeof(float)));
    deposit<<<(n + 255) / 256, 256>>>(d_position, d_mass, n);
    CHECK(hipGetLastError());
    CHECK(hipMemcpy(mass, d_mass, points * sizeof(float), hipMemcpyDeviceToHost));
    CHECK(hipFree(d_position));
    CHECK(hipFree(d_mass));
}
