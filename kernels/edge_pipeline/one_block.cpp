// The plain answer, with one block for all the work.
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

__global__ void to_grey(const uint32_t *pixels, int *grey, int n) {
    EACH(i, n)
    grey[i] = ((pixels[i] & 255) + 2 * (pixels[i] >> 8 & 255) + (pixels[i] >> 16 & 255)) / 4;
}

// In these two, rows and cols are the result's.
__global__ void blur(const int *grey, int *blurred, int rows, int cols) {
    EACH(i, rows * cols) {
        const int *a = grey + i / cols * (cols + 2) + i % cols, *b = a + cols + 2,
                  *c = b + cols + 2;
        blurred[i] = a[0] + 2 * a[1] + a[2] + 2 * (b[0] + 2 * b[1] + b[2]) + c[0] + 2 * c[1] + c[2];
    }
}

__global__ void sobel(const int *blurred, int *strengths, int rows, int cols) {
    EACH(i, rows * cols) {
        const int *a = blurred + i / cols * (cols + 2) + i % cols, *b = a + cols + 2,
                  *c = b + cols + 2;
        int across = a[2] - a[0] + 2 * (b[2] - b[0]) + c[2] - c[0];
        int down = c[0] - a[0] + 2 * (c[1] - a[1]) + c[2] - a[2];
        strengths[i] = abs(across) + abs(down);
    }
}

__global__ void largest(const int *strengths, int *strongest, int n) {
    int most = 0;
    EACH(i, n)
    most = max(most, strengths[i]);
    atomicMax(strongest, most);
}

__global__ void stretch(const int *strengths, const int *strongest, uint8_t *edges, int n) {
    EACH(i, n)
    edges[i] = *strongest > 0 ? 255 * strengths[i] / *strongest : 0;
}

void edge_pipeline(const uint32_t *pixels, uint8_t *edges, int rows, int cols) {
    int all = (rows + 4) * (cols + 4), n = rows * cols, zero = 0;
    int blocks = 1;
    uint32_t *d_pixels = on_device<uint32_t>(all, pixels);
    int *d_grey = on_device<int>(all), *d_blurred = on_device<int>(all);
    int *d_strengths = on_device<int>(n), *d_strongest = on_device<int>(1, &zero);
    uint8_t *d_edges = on_device<uint8_t>(n);
    to_grey<<<blocks, 256>>>(d_pixels, d_grey, all);
    blur<<<blocks, 256>>>(d_grey, d_blurred, rows + 2, cols + 2);
    sobel<<<blocks, 256>>>(d_blurred, d_strengths, rows, cols);
    largest<<<blocks, 256>>>(d_strengths, d_strongest, n);
    stretch<<<blocks, 256>>>(d_strengths, d_strongest, d_edges, n);
    CHECK(hipGetLastError());
    CHECK(hipMemcpy(edges, d_edges, n, hipMemcpyDeviceToHost));
    void *buffers[] = {d_pixels, d_grey, d_blurred, d_strengths, d_strongest, d_edges};
    for (void *buffer : buffers)
        CHECK(hipFree(buffer));
}
