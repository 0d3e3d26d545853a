// Finds the largest sample within four places of each, through a shared tile with a halo.
#include <hip/hip_runtime.h>

const int BLOCK = 256;
const int RADIUS = 4;

__global__ void loudest(const int *in, int *out, int n) {
    // TODO 1: load this block's samples, and their halo, into shared memory.

    // TODO 2: find the largest of this thread's nine.
}

void loudest_nearby(const int *in, int *out, int n) {
    size_t bytes = n * sizeof(int);
    int *d_in, *d_out;
    hipMalloc(&d_in, bytes);
    hipMalloc(&d_out, bytes);
    hipMemcpy(d_in, in, bytes, hipMemcpyHostToDevice);
    loudest<<<(n + BLOCK - 1) / BLOCK, BLOCK>>>(d_in, d_out, n);
    hipMemcpy(out, d_out, bytes, hipMemcpyDeviceToHost);
    hipFree(d_in);
    hipFree(d_out);
}

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <cstdio>
#include <vector>

int main() {
    const int n = 1000;
    std::vector<int> in(n), out(n);
    for (int i = 0; i < n; i++)
        in[i] = i * 7919 % 1009;
    loudest_nearby(in.data(), out.data(), n);
    int wrong = 0;
    for (int i = 0; i < n; i++) {
        int largest = 0;
        for (int j = i - RADIUS; j <= i + RADIUS; j++)
            if (j >= 0 && j < n && in[j] > largest)
                largest = in[j];
        wrong += out[i] != largest;
    }
    printf("%s\n", wrong ? "FAILED" : "PASSED");
    return wrong ? 1 : 0;
}
