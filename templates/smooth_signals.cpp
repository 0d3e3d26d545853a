// Smooths signals of 32 samples: each sample is averaged with the result before it.
#include <hip/hip_runtime.h>

const int LENGTH = 32;  // samples in a signal
const int SIGNALS = 64; // signals, and threads, in a block

// Where a sample lies in the tile.
// TODO: lay the tile out so that no loop of the kernel has bank conflicts.
__device__ int cell(int signal, int sample) {
    return signal * LENGTH + sample;
}
const int CELLS = SIGNALS * LENGTH;

__global__ void smooth(float *data, int count) {
    __shared__ float tile[CELLS];
    int t = threadIdx.x, first = blockIdx.x * SIGNALS;
    int here = min(SIGNALS, count - first);
    float *part = data + first * LENGTH;

    for (int k = t; k < here * LENGTH; k += SIGNALS)
        tile[cell(k / LENGTH, k % LENGTH)] = part[k];
    __syncthreads();

    if (t < here) {
        float level = 0;
#pragma unroll 1 // one sample at a time, as in a filter whose length is not known in advance
        for (int sample = 0; sample < LENGTH; sample++) {
            level = 0.5f * (level + tile[cell(t, sample)]);
            tile[cell(t, sample)] = level;
        }
    }
    __syncthreads();

    for (int k = t; k < here * LENGTH; k += SIGNALS)
        part[k] = tile[cell(k / LENGTH, k % LENGTH)];
}

void smooth_signals(float *data, int count) {
    float *d_data;
    hipMalloc(&d_data, count * LENGTH * sizeof(float));
    hipMemcpy(d_data, data, count * LENGTH * sizeof(float), hipMemcpyHostToDevice);
    smooth<<<(count + SIGNALS - 1) / SIGNALS, SIGNALS>>>(d_data, count);
    hipMemcpy(data, d_data, count * LENGTH * sizeof(float), hipMemcpyDeviceToHost);
    hipFree(d_data);
}

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <cmath>
#include <cstdio>
#include <vector>

int main() {
    const int count = 100;
    std::vector<float> data(count * LENGTH);
    for (int i = 0; i < count * LENGTH; i++)
        data[i] = i % 11;
    smooth_signals(data.data(), count);
    int wrong = 0;
    for (int i = 0; i < count * LENGTH; i++)
        wrong += !(std::fabs(2 * data[i] - (i % LENGTH ? data[i - 1] : 0) - i % 11) < 1e-4);
    printf("%s\n", wrong ? "FAILED" : "PASSED");
    return wrong ? 1 : 0;
}
