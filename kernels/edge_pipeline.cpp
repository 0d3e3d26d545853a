// Finds the edges of a picture in two launches: all that is local, and then the stretch.
#include <cstdint>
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

constexpr int WIDE = 64, DEEP = 4; // a block's threads
constexpr int STRIP = 8;           // results of a thread, one below the other
constexpr int TALL = DEEP * STRIP, BLOCK = WIDE * DEEP;

// The blur and a slope together, along one direction of five values.
__device__ int smooth(const int *v) {
    return v[0] + 4 * (v[1] + v[3]) + 6 * v[2] + v[4];
}

__device__ int slope(const int *v) {
    return v[4] - v[0] + 2 * (v[3] - v[1]);
}

__global__ void measure(const uint32_t *__restrict__ pixels, uint16_t *__restrict__ strengths,
                        int *strongest, int rows, int cols) {
    constexpr int PITCH = WIDE + 4, CELLS = (TALL + 4) * PITCH, LOADS = (CELLS + BLOCK - 1) / BLOCK;
    __shared__ int grey[LOADS * BLOCK];
    __shared__ int of_wave[BLOCK / 32];
    unsigned thread = threadIdx.y * WIDE + threadIdx.x;
    int top = blockIdx.y * TALL, left = blockIdx.x * WIDE;

    // Clamped, not guarded: with no branch, a thread's loads are all under way together.
#pragma unroll
    for (int k = 0; k < LOADS; k++) {
        unsigned cell = k * BLOCK + thread;
        int y = min(top + int(cell / PITCH), rows + 3), x = min(left + int(cell % PITCH), cols + 3);
        uint32_t pixel = pixels[y * (cols + 4) + x];
        grey[cell] = ((pixel & 255) + 2 * (pixel >> 8 & 255) + (pixel >> 16 & 255)) / 4;
    }
    __syncthreads();

    int smoothed[STRIP + 4], sloped[STRIP + 4], most = 0;
#pragma unroll
    for (int k = 0; k < STRIP + 4; k++) {
        const int *five = &grey[(threadIdx.y * STRIP + k) * PITCH + threadIdx.x];
        smoothed[k] = smooth(five);
        sloped[k] = slope(five);
    }
#pragma unroll
    for (int k = 0; k < STRIP; k++) {
        int row = top + threadIdx.y * STRIP + k, col = left + threadIdx.x;
        int strength = abs(smooth(&sloped[k])) + abs(slope(&smoothed[k]));
        if (row < rows && col < cols) {
            strengths[row * cols + col] = strength;
            most = max(most, strength);
        }
    }

    for (int distance = warpSize / 2; distance > 0; distance /= 2)
        most = max(most, __shfl_xor(most, distance));
    if (thread % warpSize == 0)
        of_wave[thread / warpSize] = most;
    __syncthreads();
    if (thread == 0) {
        for (int wave = 1; wave < BLOCK / warpSize; wave++)
            most = max(most, of_wave[wave]);
        atomicMax(strongest, most);
    }
}

// Four pixels for each thread. Both buffers are padded to a multiple of four.
__global__ void stretch(const ushort4 *strengths, const int *strongest, uchar4 *edges, int fours) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i >= fours)
        return;
    unsigned most = max(*strongest, 1);
    ushort4 s = strengths[i];
    edges[i] =
        make_uchar4(255u * s.x / most, 255u * s.y / most, 255u * s.z / most, 255u * s.w / most);
}

void edge_pipeline(const uint32_t *pixels, uint8_t *edges, int rows, int cols) {
    int fours = (rows * cols + 3) / 4, zero = 0;
    uint32_t *d_pixels = on_device<uint32_t>((rows + 4) * (cols + 4), pixels);
    ushort4 *d_strengths = on_device<ushort4>(fours);
    uchar4 *d_edges = on_device<uchar4>(fours);
    int *d_strongest = on_device<int>(1, &zero);
    CHECK(hipMemset(d_strengths + fours - 1, 0, sizeof(ushort4))); // the padding

    dim3 grid((cols + WIDE - 1) / WIDE, (rows + TALL - 1) / TALL);
    measure<<<grid, dim3(WIDE, DEEP)>>>(d_pixels, (uint16_t *)d_strengths, d_strongest, rows, cols);
    CHECK(hipGetLastError());
    stretch<<<(fours + BLOCK - 1) / BLOCK, BLOCK>>>(d_strengths, d_strongest, d_edges, fours);
    CHECK(hipGetLastError());
    CHECK(hipMemcpy(edges, d_edges, rows * cols, hipMemcpyDeviceToHost));
    void *buffers[] = {d_pixels, d_strengths, d_edges, d_strongest};
    for (void *buffer : buffers)
        CHECK(hipFree(buffer));
}
