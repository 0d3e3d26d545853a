// The whole forward pass in one launch. A block takes 32 samples through both layers.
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

constexpr int INPUTS = 64, HIDDEN = 128, CLASSES = 10;
constexpr int BLOCK = 256, SAMPLES = 32;
constexpr int TEAM = BLOCK / SAMPLES; // lanes that share a sample in the second layer

__global__ void __launch_bounds__(BLOCK)
    forward(const float4 *__restrict__ x, const float4 *__restrict__ w1,
            const float4 *__restrict__ b1, const float *__restrict__ w2,
            const float *__restrict__ b2, float *__restrict__ chances, int batch) {
    __shared__ float4 inputs[SAMPLES][INPUTS / 4];
    __shared__ float hidden[SAMPLES][HIDDEN + TEAM]; // padded, so that teams use different banks
    __shared__ float weights[HIDDEN * CLASSES];
    int thread = threadIdx.x, first = blockIdx.x * SAMPLES;

    for (int k = 0; k < SAMPLES * INPUTS / 4; k += BLOCK) {
        int s = (k + thread) / (INPUTS / 4), four = (k + thread) % (INPUTS / 4);
        inputs[s][four] = x[min(first + s, batch - 1) * (INPUTS / 4) + four];
    }
    for (int k = 0; k < HIDDEN * CLASSES; k += BLOCK)
        weights[k + thread] = w2[k + thread];
    __syncthreads();

    // The first layer. A thread keeps 4 samples times 4 units in registers.
    int group = thread % (HIDDEN / 4), top = thread / (HIDDEN / 4) * 4;
    float4 bias = b1[group], sums[4] = {bias, bias, bias, bias};
#pragma unroll 4
    for (int four = 0; four < INPUTS / 4; four++) {
        float4 w[4];
        for (int k = 0; k < 4; k++)
            w[k] = w1[(4 * four + k) * (HIDDEN / 4) + group];
        for (int s = 0; s < 4; s++) {
            float4 loaded = inputs[top + s][four];
            float in[4] = {loaded.x, loaded.y, loaded.z, loaded.w};
            for (int k = 0; k < 4; k++) {
                sums[s].x += in[k] * w[k].x;
                sums[s].y += in[k] * w[k].y;
                sums[s].z += in[k] * w[k].z;
                sums[s].w += in[k] * w[k].w;
            }
        }
    }
    for (int s = 0; s < 4; s++) {
        float units[4] = {sums[s].x, sums[s].y, sums[s].z, sums[s].w};
        for (int k = 0; k < 4; k++)
            hidden[top + s][4 * group + k] = fmaxf(units[k], 0);
    }
    __syncthreads(); // the hidden layer is whole

    // The second layer. Each lane of a team takes every eighth unit, for all classes.
    int sample = thread / TEAM, lane = thread % TEAM;
    float scores[CLASSES] = {};
#pragma unroll 4
    for (int k = 0; k < HIDDEN; k += TEAM)
        for (int c = 0; c < CLASSES; c++)
            scores[c] += hidden[sample][k + lane] * weights[(k + lane) * CLASSES + c];
    for (int distance = TEAM / 2; distance > 0; distance /= 2)
        for (int c = 0; c < CLASSES; c++)
            scores[c] += __shfl_xor(scores[c], distance);

    float most = -INFINITY, sum = 0;
    for (int c = 0; c < CLASSES; c++) {
        scores[c] += b2[c];
        most = fmaxf(most, scores[c]);
    }
    for (int c = 0; c < CLASSES; c++) {
        scores[c] = __expf(scores[c] - most);
        sum += scores[c];
    }
    float scale = 1 / sum;
    if (lane == 0 && first + sample < batch)
        for (int c = 0; c < CLASSES; c++)
            chances[(first + sample) * CLASSES + c] = scores[c] * scale;
}

void digit_network(const float *x, const float *w1, const float *b1, const float *w2,
                   const float *b2, float *chances, int batch) {
    float4 *d_x = on_device<float4>(batch * INPUTS / 4, x);
    float4 *d_w1 = on_device<float4>(INPUTS * HIDDEN / 4, w1);
    float4 *d_b1 = on_device<float4>(HIDDEN / 4, b1);
    float *d_w2 = on_device<float>(HIDDEN * CLASSES, w2), *d_b2 = on_device<float>(CLASSES, b2);
    float *d_chances = on_device<float>(batch * CLASSES);
    int blocks = (batch + SAMPLES - 1) / SAMPLES;
    forward<<<blocks, BLOCK>>>(d_x, d_w1, d_b1, d_w2, d_b2, d_chances, batch);
    CHECK(hipGetLastError());
    CHECK(hipMemcpy(chances, d_chances, batch * CLASSES * sizeof(float), hipMemcpyDeviceToHost));
    void *buffers[] = {d_x, d_w1, d_b1, d_w2, d_b2, d_chances};
    for (void *buffer : buffers)
        CHECK(hipFree(buffer));
}
