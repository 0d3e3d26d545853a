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
        atomicAdd(&mass[left], 1 - part);
        atomicAdd(&mass[left + 1], part);
    }
}

void cloud_in_cell(const float *position, float *mass, int n, int points) {
    float *d_position, *sums;
    CHECK(hipMalloc(&d_position, n * sizeof(float)));
    CHECK(hipMallocManaged(&sums, points * sizeof(float)));
    CHECK(hipMemcpy(d_position, position, n * sizeof(float), hipMemcpyHostToDevice));
    for (int p = 0; p < points; p++)
        sums[p] = 0;
    deposit<<<(n + 255) / 256, 256>>>(d_position, sums, n);
    CHECK(hipGetLastError());
    CHECK(hipDeviceSynchronize());
    for (int p = 0; p < points; p++)
        mass[p] = sums[p];
    CHECK(hipFree(d_position));
    CHECK(hipFree(sums));
}
