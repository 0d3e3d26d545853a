// Amplifies sound clips of very different lengths, with a persistent kernel.
#include <hip/hip_runtime.h>

__global__ void worker(float *samples, const int *start, const float *gain, int clips, int *next) {
    // TODO 1: draw clips from the counter `next` and amplify them, until none is left.
}

void amplify(float *samples, const int *start, const float *gain, int clips) {
    size_t bytes = start[clips] * sizeof(float);
    float *d_samples, *d_gain;
    int *d_start, *d_next;
    hipMalloc(&d_samples, bytes);
    hipMalloc(&d_start, (clips + 1) * sizeof(int));
    hipMalloc(&d_gain, clips * sizeof(float));
    hipMalloc(&d_next, sizeof(int));
    hipMemcpy(d_samples, samples, bytes, hipMemcpyHostToDevice);
    hipMemcpy(d_start, start, (clips + 1) * sizeof(int), hipMemcpyHostToDevice);
    hipMemcpy(d_gain, gain, clips * sizeof(float), hipMemcpyHostToDevice);

    // TODO 2: prepare the counter, and launch a block for each of the 104 compute units.

    hipMemcpy(samples, d_samples, bytes, hipMemcpyDeviceToHost);
    hipFree(d_samples);
    hipFree(d_start);
    hipFree(d_gain);
    hipFree(d_next);
}

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <cstdio>
#include <vector>

int main() {
    const int clips = 300;
    std::vector<int> start(1, 0);
    std::vector<float> gain;
    for (int j = 0; j < clips; j++) {
        start.push_back(start[j] + (j % 50 == 0 ? 2000 : j % 9));
        gain.push_back(2 + j);
    }
    std::vector<float> samples(start[clips], 0.5f);
    amplify(samples.data(), start.data(), gain.data(), clips);
    int wrong = 0;
    for (int j = 0; j < clips; j++)
        for (int k = start[j]; k < start[j + 1]; k++)
            wrong += samples[k] != 0.5f * gain[j];
    printf("%s\n", wrong ? "FAILED" : "PASSED");
    return wrong ? 1 : 0;
}
