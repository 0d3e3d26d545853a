// A launch for each layer, with its inputs in shared memory and patches of results in registers.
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

// A block takes 32 samples, and a thread TALL of them times WIDE columns.
template <int INNER, int COLS, bool RELU, int TALL, int WIDE>
__global__ void layer(const float *in, const float *w, const float *bias, float *out, int batch) {
    __shared__ float inputs[32][INNER + 1];
    int first = blockIdx.x * 32;
#pragma unroll
    for (int k = 0; k < 32 * INNER; k += 256) {
        int row = (k + threadIdx.x) / INNER, col = (k + threadIdx.x) % INNER;
        inputs[row][col] = in[min(first + row, batch - 1) * INNER + col];
    }
    __syncthreads();
    int top = threadIdx.x / (COLS / WIDE) * TALL, left = threadIdx.x % (COLS / WIDE) * WIDE;
    if (top >= 32)
        return;
    float sums[TALL][WIDE] = {};
    const float *weights = w + left;
#pragma unroll 16
    for (int k = 0; k < INNER; k++)
        for (int y = 0; y < TALL; y++)
            for (int x = 0; x < WIDE; x++)
                sums[y][x] += inputs[top + y][k] * weights[k * COLS + x];
    float added[WIDE];
    for (int x = 0; x < WIDE; x++)
        added[x] = bias[left + x];
    for (int y = 0; y < TALL; y++)
        for (int x = 0; x < WIDE; x++) {
            float sum = sums[y][x] + added[x];
            if (first + top + y < batch)
                out[(first + top + y) * COLS + left + x] = RELU && sum < 0 ? 0 : sum;
        }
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
    layer<64, 128, true, 4, 4><<<(batch + 31) / 32, 256>>>(d_x, d_w1, d_b1, d_hidden, batch);
    layer<128, 10, false, 1, 2><<<(batch + 31) / 32, 256>>>(d_hidden, d_w2, d_b2, d_out, batch);
    softmax<<<blocks_for(batch), 256>>>(d_out, batch);
    CHECK(hipGetLastError());
    CHECK(hipMemcpy(chances, d_out, batch * 10 * sizeof(float), hipMemcpyDeviceToHost));
    void *buffers[] = {d_x, d_w1, d_b1, d_w2, d_b2, d_hidden, d_out};
    for (void *buffer : buffers)
        CHECK(hipFree(buffer));
}
