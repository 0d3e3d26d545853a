// Finds the worst fall of a price from any earlier peak.
#include <hip/hip_runtime.h>
#include <rocprim/rocprim.hpp>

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
    hipMalloc(&d_price, n * sizeof(int));
    hipMalloc(&d_peak, n * sizeof(int));
    hipMalloc(&d_fall, n * sizeof(int));
    hipMalloc(&d_worst, sizeof(int));
    hipMemcpy(d_price, price, n * sizeof(int), hipMemcpyHostToDevice);

    size_t scan_bytes = 0, reduce_bytes = 0;
    rocprim::inclusive_scan(nullptr, scan_bytes, d_price, d_peak, n, Larger());
    rocprim::reduce(nullptr, reduce_bytes, d_fall, d_worst, 0, n, Larger());
    void *d_scratch;
    hipMalloc(&d_scratch, scan_bytes > reduce_bytes ? scan_bytes : reduce_bytes);

    rocprim::inclusive_scan(d_scratch, scan_bytes, d_price, d_peak, n, Larger());
    subtract<<<(n + 255) / 256, 256>>>(d_peak, d_price, d_fall, n);
    rocprim::reduce(d_scratch, reduce_bytes, d_fall, d_worst, 0, n, Larger());

    int worst;
    hipMemcpy(&worst, d_worst, sizeof(int), hipMemcpyDeviceToHost);
    hipFree(d_scratch);
    hipFree(d_price);
    hipFree(d_peak);
    hipFree(d_fall);
    hipFree(d_worst);
    return worst;
}
