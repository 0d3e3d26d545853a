// A thread for each output. The block shares a tile of each channel, with its halo.
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <hip/hip_runtime.h>

#define CHECK(call)                                                                         \
    do {                                                                                    \
        hipError_t status_ = (call);                                                        \
        if (status_ != hipSuccess) {                                                        \
            fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, hipGetErrorString(status_)); \
            exit(1);                                                                        \
        }                                                                                   \
    } while (0)

constexpr int TILE = 16, WIDE = TILE + 2;

__global__ void convolve(const float *image, const float *weights, const float *bias, float *out,
                         int channels, int filters, int height, int width) {
    __shared__ float tile[WIDE][WIDE];
    int left = blockIdx.x * TILE, top = blockIdx.y * TILE, f = blockIdx.z;
    int tx = threadIdx.x, ty = threadIdx.y;
    float sum = bias[f];
    for (int c = 0; c < channels; c++) {
        for (int i = ty * TILE + tx; i < WIDE * WIDE; i += TILE * TILE) {
            int row = top + i / WIDE - 1, col = left + i % WIDE - 1;
            bool inside = row >= 0 && row < height && col >= 0 && col < width;
            tile[i / WIDE][i % WIDE] = inside ? image[(c * height + row) * width + col] : 0;
        }
        __syncthreads();
        for (int i = 0; i < 3; i++)
            for (int j = 0; j < 3; j++)
                sum += tile[ty + i][tx + j] * weights[(f * channels + c) * 9 + 3 * i + j];
        __syncthreads();
    }
    if (top + ty < height && left + tx < width)
        out[(f * height + top + ty) * width + left + tx] = sum > 0 ? sum : 0;
}

template <typename T> T *to_device(const T *values, size_t n) {
    T *copy;
    CHECK(hipMalloc(&copy, n * sizeof(T)));
    CHECK(hipMemcpy(copy, values, n * sizeof(T), hipMemcpyHostToDevice));
    return copy;
}

void convolution_layer(const float *image, const float *weights, const float *bias, float *out,
                       int channels, int filters, int height, int width) {
    float *d_image = to_device(image, channels * height * width);
    float *d_weights = to_device(weights, filters * channels * 9);
    float *d_bias = to_device(bias, filters);
    float *d_out;
    CHECK(hipMalloc(&d_out, filters * height * width * sizeof(float)));

    dim3 grid((width + TILE - 1) / TILE, (height + TILE - 1) / TILE, filters);
    convolve<<<grid, dim3(TILE, TILE)>>>(d_image, d_weights, d_bias, d_out, channels, filters,
                                         height, width);
    CHECK(hipGetLastError());

    CHECK(hipMemcpy(out, d_out, filters * height * width * sizeof(float), hipMemcpyDeviceToHost));
    CHECK(hipFree(d_image));
    CHECK(hipFree(d_weights));
    CHECK(hipFree(d_bias));
    CHECK(hipFree(d_out));
}
