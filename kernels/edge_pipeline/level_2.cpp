// Three stages in one launch, through tiles in shared memory.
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

#define EACH(i, n) for (int i = blockIdx.x * 256 + threadIdx.x; i < (n); i += gridDim.x * 256)

constexpr int WIDE = 32, TALL = 16;

__global__ void measure(const uint32_t *pixels, int *strengths, int *strongest, int rows,
                        int cols) {
    __shared__ int grey[(TALL + 4) * (WIDE + 4)], blurred[(TALL + 2) * (WIDE + 2)], cells[256];
    int top = blockIdx.y * TALL, left = blockIdx.x * WIDE, most = 0;
    for (int i = threadIdx.x; i < (TALL + 4) * (WIDE + 4); i += 256) {
        int y = top + i / (WIDE + 4), x = left + i % (WIDE + 4);
        uint32_t pixel = y < rows + 4 && x < cols + 4 ? pixels[y * (cols + 4) + x] : 0;
        grey[i] = ((pixel & 255) + 2 * (pixel >> 8 & 255) + (pixel >> 16 & 255)) / 4;
    }
    __syncthreads();
    for (int i = threadIdx.x; i < (TALL + 2) * (WIDE + 2); i += 256) {
        const int *a = grey + i / (WIDE + 2) * (WIDE + 4) + i % (WIDE + 2);
        const int *b = a + WIDE + 4, *c = b + WIDE + 4;
        blurred[i] = a[0] + 2 * a[1] + a[2] + 2 * (b[0] + 2 * b[1] + b[2]) + c[0] + 2 * c[1] + c[2];
    }
    __syncthreads();
    for (int i = threadIdx.x; i < TALL * WIDE; i += 256) {
        int y = i / WIDE, x = i % WIDE;
        const int *a = blurred + y * (WIDE + 2) + x, *b = a + WIDE + 2, *c = b + WIDE + 2;
        int across = a[2] - a[0] + 2 * (b[2] - b[0]) + c[2] - c[0];
        int down = c[0] - a[0] + 2 * (c[1] - a[1]) + c[2] - a[2];
        if (top + y < rows && left + x < cols) {
            strengths[(top + y) * cols + left + x] = abs(across) + abs(down);
            most = max(most, abs(across) + abs(down));
        }
    }
    cells[threadIdx.x] = most;
    for (unsigned half = 128; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half)
            cells[threadIdx.x] = max(cells[threadIdx.x], cells[threadIdx.x + half]);
    }
    if (threadIdx.x == 0)
        atomicMax(strongest, cells[0]);
}

__global__ void stretch(const int *strengths, const int *strongest, uint8_t *edges, int n) {
    EACH(i, n)
    edges[i] = *strongest > 0 ? 255 * strengths[i] / *strongest : 0;
}

void edge_pipeline(const uint32_t *pixels, uint8_t *edges, int rows, int cols) {
    int all = (rows + 4) * (cols + 4), n = rows * cols, zero = 0;
    int blocks = (all + 255) / 256;
    uint32_t *d_pixels = on_device<uint32_t>(all, pixels);
    int *d_strengths = on_device<int>(n), *d_strongest = on_device<int>(1, &zero);
    uint8_t *d_edges = on_device<uint8_t>(n);
    dim3 grid((cols + WIDE - 1) / WIDE, (rows + TALL - 1) / TALL);
    measure<<<grid, 256>>>(d_pixels, d_strengths, d_strongest, rows, cols);
    stretch<<<blocks, 256>>>(d_strengths, d_strongest, d_edges, n);
    CHECK(hipGetLastError());
    CHECK(hipMemcpy(edges, d_edges, n, hipMemcpyDeviceToHost));
    void *buffers[] = {d_pixels, d_strengths, d_strongest, d_edges};
    for (void *buffer : buffers)
        CHECK(hipFree(buffer));
}
