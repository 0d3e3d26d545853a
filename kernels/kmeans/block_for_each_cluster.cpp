// No atomics: a block for each cluster and colour adds up its members in a tree.
#include <hip/hip_runtime.h>

__global__ void assign(const double3 *pixels, int n, const double3 *centres, int k, int *labels) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    double least = 1e300;
    for (int c = 0; c < k; c++) {
        double r = pixels[i].x - centres[c].x, g = pixels[i].y - centres[c].y;
        double b = pixels[i].z - centres[c].z, distance = r * r + g * g + b * b;
        if (distance < least) {
            least = distance;
            labels[i] = c;
        }
    }
}

__global__ void average(const double *pixels, int n, const int *labels, double *centres) {
    __shared__ double sums[128], counts[128];
    int t = threadIdx.x, c = blockIdx.x, d = blockIdx.y;
    sums[t] = counts[t] = 0;
    for (int i = t; i < n; i += 128)
        if (labels[i] == c) {
            sums[t] += pixels[3 * i + d];
            counts[t]++;
        }
    for (int half = 64; half > 0; half /= 2) {
        __syncthreads();
        if (t < half) {
            sums[t] += sums[t + half];
            counts[t] += counts[t + half];
        }
    }
    if (t == 0 && counts[0] > 0)
        centres[3 * c + d] = sums[0] / counts[0];
}

void kmeans(const double *pixels, int n, double *centres, int k, int *labels, int rounds) {
    double3 *d_pixels, *d_centres;
    int *d_labels;
    hipMalloc(&d_pixels, sizeof(double3) * n);
    hipMalloc(&d_centres, sizeof(double3) * k);
    hipMalloc(&d_labels, sizeof(int) * n);
    hipMemcpy(d_pixels, pixels, sizeof(double3) * n, hipMemcpyHostToDevice);
    hipMemcpy(d_centres, centres, sizeof(double3) * k, hipMemcpyHostToDevice);
    while (rounds-- > 0) {
        assign<<<(n + 63) / 64, 64>>>(d_pixels, n, d_centres, k, d_labels);
        average<<<dim3(k, 3), 128>>>((double *)d_pixels, n, d_labels, (double *)d_centres);
    }
    hipMemcpy(centres, d_centres, sizeof(double3) * k, hipMemcpyDeviceToHost);
    hipMemcpy(labels, d_labels, sizeof(int) * n, hipMemcpyDeviceToHost);
    hipFree(d_pixels);
    hipFree(d_centres);
    hipFree(d_labels);
}
