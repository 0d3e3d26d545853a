// The plain answer, with one block for all the work.
#include <cmath>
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

// Allocates `count` values on the device, and copies `from` there if it is given.
template <typename T> T *on_device(size_t count, const void *from = nullptr) {
    T *buffer;
    CHECK(hipMalloc(&buffer, count * sizeof(T)));
    if (from)
        CHECK(hipMemcpy(buffer, from, count * sizeof(T), hipMemcpyHostToDevice));
    return buffer;
}

__global__ void kick(const float *stars, float *velocities, int n, float dt) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        float a[3] = {0, 0, 0};
        for (int j = 0; j < n; j++) {
            float d[3], square = 0.01f;
            for (int c = 0; c < 3; c++) {
                d[c] = stars[4 * j + c] - stars[4 * i + c];
                square += d[c] * d[c];
            }
            for (int c = 0; c < 3; c++)
                a[c] += stars[4 * j + 3] * d[c] / (square * sqrtf(square));
        }
        for (int c = 0; c < 3; c++)
            velocities[3 * i + c] += dt * a[c];
    }
}

__global__ void drift(float *stars, const float *velocities, int n, float dt) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        for (int c = 0; c < 3; c++)
            stars[4 * i + c] += dt * velocities[3 * i + c];
}

void star_cluster(float *stars, float *velocities, int n, float dt, int steps) {
    float *d_stars = on_device<float>(4 * n, stars);
    float *d_velocities = on_device<float>(3 * n, velocities);
    int blocks = 1;
    for (int step = 0; step < steps; step++) {
        kick<<<blocks, 256>>>(d_stars, d_velocities, n, dt);
        drift<<<blocks, 256>>>(d_stars, d_velocities, n, dt);
        CHECK(hipGetLastError());
    }
    CHECK(hipMemcpy(stars, d_stars, 4 * n * sizeof(float), hipMemcpyDeviceToHost));
    CHECK(hipMemcpy(velocities, d_velocities, 3 * n * sizeof(float), hipMemcpyDeviceToHost));
    CHECK(hipFree(d_stars));
    CHECK(hipFree(d_velocities));
}
