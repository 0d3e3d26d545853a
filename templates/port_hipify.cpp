// Adds two vectors. TODO: this is working CUDA. Convert it, then mend what the tool leaves.
#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

static void require(cudaError_t status, const char *cudaStepName) {
    if (status == cudaSuccess)
        return;
    fprintf(stderr, "%s: %s\n", cudaStepName, cudaGetErrorString(status));
    if (status == cudaErrorStubLibrary)
        fprintf(stderr, "This machine has only a stub of NVIDIA's driver.\n");
    exit(1);
}

// The number of this thread within its warp.
__device__ unsigned lane_number() {
    unsigned lane;
    asm("mov.u32 %0, %%laneid;" : "=r"(lane));
    return lane;
}

// Each warp adds one run of 4 * warpSize elements.
__global__ void add(const float *a, const float *b, float *sum, int n) {
    int warp = (blockIdx.x * blockDim.x + threadIdx.x) / warpSize;
    for (int k = 0; k < 4; k++) {
        int i = (4 * warp + k) * warpSize + lane_number();
        if (i < n)
            sum[i] = a[i] + b[i];
    }
}

void add_vectors(const float *a, const float *b, float *sum, int n) {
    size_t bytes = n * sizeof(float);
    float *pinned, *d_a, *d_b, *d_sum;
    require(cudaMallocHost((void **)&pinned, bytes), "pinning");
    require(cudaMalloc(&d_a, bytes), "allocating a");
    require(cudaMalloc(&d_b, bytes), "allocating b");
    require(cudaMalloc(&d_sum, bytes), "allocating the sum");
    cudaStream_t stream;
    require(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "making a stream");

    require(cudaMemcpyAsync(d_a, a, bytes, cudaMemcpyHostToDevice, stream), "copying a");
    require(cudaMemcpyAsync(d_b, b, bytes, cudaMemcpyHostToDevice, stream), "copying b");
    add<<<(n + 1023) / 1024, 256, 0, stream>>>(d_a, d_b, d_sum, n);
    require(cudaGetLastError(), "launching");
    require(cudaMemcpyAsync(pinned, d_sum, bytes, cudaMemcpyDeviceToHost, stream), "copying back");
    require(cudaStreamSynchronize(stream), "waiting");
    memcpy(sum, pinned, bytes);

    cudaStreamDestroy(stream);
    cudaFreeHost(pinned);
    cudaFree(d_a);
    cudaFree(d_b);
    cudaFree(d_sum);
}

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <vector>

int main() {
    const int n = 10007;
    std::vector<float> a(n), b(n), sum(n);
    for (int i = 0; i < n; i++) {
        a[i] = i;
        b[i] = 1 + i % 5;
    }
    add_vectors(a.data(), b.data(), sum.data(), n);
    int wrong = 0;
    for (int i = 0; i < n; i++)
        wrong += sum[i] != a[i] + b[i];
    printf("%s\n", wrong ? "FAILED" : "PASSED");
    return wrong ? 1 : 0;
}
