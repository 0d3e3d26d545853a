// Counts how many pixels of an image have each of the 256 grey levels.
#include <hip/hip_runtime.h>

const int BINS = 256;

__global__ void count_levels(const unsigned char *pixels, int n, int *counts) {
    __shared__ int local[BINS];
    for (int bin = threadIdx.x; bin < BINS; bin += blockDim.x)
        local[bin] = 0;
    __syncthreads(); // every bin is clear

    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        atomicAdd(&local[pixels[i]], 1);
    __syncthreads(); // every pixel is counted

    for (int bin = threadIdx.x; bin < BINS; bin += blockDim.x)
        atomicAdd(&counts[bin], local[bin]);
}

void grey_histogram(const unsigned char *pixels, int n, int *counts) {
    unsigned char *d_pixels;
    hipMalloc(&d_pixels, n * sizeof(unsigned char));
    hipMemcpy(d_pixels, pixels, n * sizeof(unsigned char), hipMemcpyHostToDevice);
    int *d_counts;
    hipMalloc(&d_counts, BINS * sizeof(int));
    hipMemset(d_counts, 0, BINS * sizeof(int));

    int blocks = (n + 4095) / 4096;
    count_levels<<<blocks, 256>>>(d_pixels, n, d_counts);

    hipMemcpy(counts, d_counts, BINS * sizeof(int), hipMemcpyDeviceToHost);
    hipFree(d_pixels);
    hipFree(d_counts);
}
