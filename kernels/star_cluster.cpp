// Moves stars under each other's gravity. A wavefront shares the sums of a few stars.
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <hip/hip_runtime.h>
#include <utility>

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

constexpr int BLOCK = 128;
constexpr int OWN = 2; // stars that a wavefront moves

__device__ float wave_sum(float value) {
    for (int distance = warpSize / 2; distance > 0; distance /= 2)
        value += __shfl_xor(value, distance);
    return value;
}

__global__ void advance(const float4 *__restrict__ now, float4 *__restrict__ next,
                        float *__restrict__ velocities, int n, float dt) {
    int thread = blockIdx.x * BLOCK + threadIdx.x;
    int first = thread / warpSize * OWN, lane = thread % warpSize;
    float4 own[OWN];
    float ax[OWN] = {}, ay[OWN] = {}, az[OWN] = {};
    for (int k = 0; k < OWN; k++)
        own[k] = now[min(first + k, n - 1)]; // spare wavefronts repeat the last star

#pragma unroll 4
    for (int j = lane; j < n; j += warpSize) {
        float4 other = now[j];
        for (int k = 0; k < OWN; k++) {
            float dx = other.x - own[k].x, dy = other.y - own[k].y, dz = other.z - own[k].z;
            float square = 0.01f + dx * dx + dy * dy + dz * dz;
            float inverse = rsqrtf(square);
            float pull = other.w * inverse * inverse * inverse;
            ax[k] += pull * dx;
            ay[k] += pull * dy;
            az[k] += pull * dz;
        }
    }

    for (int k = 0; k < OWN; k++) {
        float x = wave_sum(ax[k]), y = wave_sum(ay[k]), z = wave_sum(az[k]);
        int i = first + k;
        if (lane == 0 && i < n) {
            float *v = velocities + 3 * i;
            float vx = v[0] + dt * x, vy = v[1] + dt * y, vz = v[2] + dt * z;
            v[0] = vx, v[1] = vy, v[2] = vz;
            next[i] =
                make_float4(own[k].x + dt * vx, own[k].y + dt * vy, own[k].z + dt * vz, own[k].w);
        }
    }
}

void star_cluster(float *stars, float *velocities, int n, float dt, int steps) {
    float4 *d_now = on_device<float4>(n, stars), *d_next = on_device<float4>(n);
    float *d_velocities = on_device<float>(3 * n, velocities);
    int device, lanes;
    CHECK(hipGetDevice(&device));
    CHECK(hipDeviceGetAttribute(&lanes, hipDeviceAttributeWarpSize, device));
    int per_block = BLOCK / lanes * OWN, blocks = (n + per_block - 1) / per_block;
    for (int step = 0; step < steps; step++) {
        advance<<<blocks, BLOCK>>>(d_now, d_next, d_velocities, n, dt);
        CHECK(hipGetLastError());
        std::swap(d_now, d_next);
    }
    CHECK(hipMemcpy(stars, d_now, n * sizeof(float4), hipMemcpyDeviceToHost));
    CHECK(hipMemcpy(velocities, d_velocities, 3 * n * sizeof(float), hipMemcpyDeviceToHost));
    CHECK(hipFree(d_now));
    CHECK(hipFree(d_next));
    CHECK(hipFree(d_velocities));
}
