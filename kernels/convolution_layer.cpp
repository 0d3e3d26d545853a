// A layer of 3 x 3 filters, with zeros round the image, a bias and a ReLU.
//   image    [channels][height][width]
//   weights  [filters][channels][3][3]
//   bias     [filters]
//   out      [filters][height][width]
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

constexpr int GROUP = 8; // filters for each thread

__global__ void convolve(const float *image, const float *weights, const float *bias, float *out,
                         int channels, int filters, int height, int width) {
    int pixel = blockIdx.x * blockDim.x + threadIdx.x, first = blockIdx.y * GROUP;
    if (pixel >= height * width)
        return;
    int y = pixel / width, x = pixel % width;

    float sums[GROUP] = {};
    for (int c = 0; c < channels; c++) {
        for (int tap = 0; tap < 9; tap++) {
            int row = y + tap / 3 - 1, col = x + tap % 3 - 1;
            bool inside = row >= 0 && row < height && col >= 0 && col < width;
            float v = inside ? image[(c * height + row) * width + col] : 0;
#pragma unroll
            for (int g = 0; g < GROUP; g++)
                if (first + g < filters)
                    sums[g] += v * weights[((first + g) * channels + c) * 9 + tap];
        }
    }

#pragma unroll
    for (int g = 0; g < GROUP; g++) {
        int f = first + g;
        if (f < filters)
            out[f * height * width + pixel] = fmaxf(sums[g] + bias[f], 0.0f);
    }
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

    dim3 grid((height * width + 255) / 256, (filters + GROUP - 1) / GROUP);
    convolve<<<grid, 256>>>(d_image, d_weights, d_bias, d_out, channels, filters, height, width);
    CHECK(hipGetLastError());

    CHECK(hipMemcpy(out, d_out, filters * height * width * sizeof(float), hipMemcpyDeviceToHost));
    CHECK(hipFree(d_image));
    CHECK(hipFree(d_weights));
    CHECK(hipFree(d_bias));
    CHECK(hipFree(d_out));
}
