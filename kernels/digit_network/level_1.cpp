// A thread for each result of a layer, with the shapes as constants.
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

template <int INNER, int COLS, bool RELU>
__global__ void layer(const float *in, const float *w, const float *bias, float *out, int batch) {
    int i = blockIdx.x * 256 + threadIdx.x, row = i / COLS, col = i % COLS;
    if (row >= batch)
        return;
    const float *inputs = in + row * INNER, *weights = w + col;
    float sum = bias[col];
#pragma unroll 32
    for (int k = 0; k < INNER; k++)
        sum += inputs[k] * weights[k * COLS];
    out[i] = RELU && sum < 0 ? 0 : sum;
}

__global__ void softmax(float *scores, int batch) {
    for (int i = blockIdx.x * 256 + threadIdx.x; i < batch; i += gridDim.x * 256) {
        float *row = scores + 10 * i, most = row[0], sum = 0;
        for (int c = 1; c < 10; c++)
            most = fmaxf(most, row[c]);
        for (int c = 0; c < 10; c++)
            sum += expf(row[c] - most);
        for (int c = 0; c < 10; c++)
            row[c] = expf(row[c] - most) / sum;
    }
}

int blocks_for(int threads) {
    return (threads + 255) / 256;
}

void digit_network(const float *x, const float *w1, const float *b1, const float *w2,
                   const float *b2, float *chances, int batch) {
    float *d_x = on_device<float>(batch * 64, x);
    float *d_w1 = on_device<float>(64 * 128, w1), *d_b1 = on_device<float>(128, b1);
    float *d_w2 = on_device<float>(128 * 10, w2), *d_b2 = on_device<float>(10, b2);
    float *d_hidden = on_device<float>(batch * 128), *d_out = on_device<float>(batch * 10);
    layer<64, 128, true><<<blocks_for(batch * 128), 256>>>(d_x, d_w1, d_b1, d_hidden, batch);
    layer<128, 10, false><<<blocks_for(batch * 10), 256>>>(d_hidden, d_w2, d_b2, d_out, batch);
    softmax<<<blocks_for(batch), 256>>>(d_out, batch);
    CHECK(hipGetLastError());
    CHECK(hipMemcpy(chances, d_out, batch * 10 * sizeof(float), hipMemcpyDeviceToHost));
    void *buffers[] = {d_x, d_w1, d_b1, d_w2, d_b2, d_hidden, d_out};
    for (void *buffer : buffers)
        CHECK(hipFree(buffer));
}
