// Finds the worst fall of a price from any earlier peak.
// TODO: this is working CUDA, with NVIDIA's CUB library. Port it to HIP and rocPRIM.
// By hand, plain hipcc needs -std=c++17 for rocPRIM.
#include <cub/cub.cuh>
#include <cuda_runtime.h>

struct Larger {
    __host__ __device__ int operator()(int a, int b) const {
        return a > b ? a : b;
    }
};

__global__ void subtract(const int *peak, const int *price, int *fall, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        fall[i] = peak[i] - price[i];
}

int worst_fall(const int *price, int n) {
    int *d_price, *d_peak, *d_fall, *d_worst;
    cudaMalloc(&d_price, n * sizeof(int));
    cudaMalloc(&d_peak, n * sizeof(int));
    cudaMalloc(&d_fall, n * sizeof(int));
    cudaMalloc(&d_worst, sizeof(int));
    cudaMemcpy(d_price, price, n * sizeof(int), cudaMemcpyHostToDevice);

    size_t scan_bytes = 0, reduce_bytes = 0;
    cub::DeviceScan::InclusiveScan(nullptr, scan_bytes, d_price, d_peak, Larger(), n);
    cub::DeviceReduce::Reduce(nullptr, reduce_bytes, d_fall, d_worst, n, Larger(), 0);
    void *d_scratch;
    cudaMalloc(&d_scratch, scan_bytes > reduce_bytes ? scan_bytes : reduce_bytes);

    cub::DeviceScan::InclusiveScan(d_scratch, scan_bytes, d_price, d_peak, Larger(), n);
    subtract<<<(n + 255) / 256, 256>>>(d_peak, d_price, d_fall, n);
    cub::DeviceReduce::Reduce(d_scratch, reduce_bytes, d_fall, d_worst, n, Larger(), 0);

    int worst;
    cudaMemcpy(&worst, d_worst, sizeof(int), cudaMemcpyDeviceToHost);
    cudaFree(d_scratch);
    cudaFree(d_price);
    cudaFree(d_peak);
    cudaFree(d_fall);
    cudaFree(d_worst);
    return worst;
}

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <cstdio>

int main() {
    const int price[] = {3, 1, 8, 6, 7, 2, 9, 5};
    int wrong = worst_fall(price, 8) != 6;
    printf("%s\n", wrong ? "FAILED" : "PASSED");
    return wrong ? 1 : 0;
}
