// Chooses a palette of k colours for a picture, by k-means.
#include <hip/hip_runtime.h>

#include <cmath>

const int MOST_CLUSTERS = 8;

__device__ int nearest(const double *pixel, const double *centres, int k) {
    int best = 0;
    double least = INFINITY;
    for (int c = 0; c < k; c++) {
        double distance = 0;
        for (int d = 0; d < 3; d++)
            distance += (pixel[d] - centres[3 * c + d]) * (pixel[d] - centres[3 * c + d]);
        if (distance < least) {
            least = distance;
            best = c;
        }
    }
    return best;
}

// totals has four numbers for each cluster: red, green, blue and the count.
__global__ void assign(const double *pixels, int n, const double *centres, int k, int *labels,
                       double *totals) {
    __shared__ double table[4 * MOST_CLUSTERS];
    int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    if (t < 4 * k)
        table[t] = 0;
    __syncthreads();
    if (i < n) {
        int best = nearest(pixels + 3 * i, centres, k);
        labels[i] = best;
        for (int d = 0; d < 4; d++)
            atomicAdd(&table[4 * best + d], d < 3 ? pixels[3 * i + d] : 1.0);
    }
    __syncthreads();
    if (t < 4 * k)
        atomicAdd(&totals[t], table[t]);
}

__global__ void move_centres(double *centres, int k, const double *totals) {
    int c = threadIdx.x / 3, d = threadIdx.x % 3;
    if (c < k && totals[4 * c + 3] > 0)
        centres[3 * c + d] = totals[4 * c + d] / totals[4 * c + 3];
}

void kmeans(const double *pixels, int n, double *centres, int k, int *labels, int rounds) {
    double *d_pixels, *d_centres, *d_totals;
    int *d_labels;
    hipMalloc(&d_pixels, sizeof(double) * 3 * n);
    hipMalloc(&d_centres, sizeof(double) * 3 * k);
    hipMalloc(&d_totals, sizeof(double) * 4 * k);
    hipMalloc(&d_labels, sizeof(int) * n);
    hipMemcpy(d_pixels, pixels, sizeof(double) * 3 * n, hipMemcpyHostToDevice);
    hipMemcpy(d_centres, centres, sizeof(double) * 3 * k, hipMemcpyHostToDevice);

    for (int round = 0; round < rounds; round++) {
        hipMemset(d_totals, 0, sizeof(double) * 4 * k);
        assign<<<(n + 255) / 256, 256>>>(d_pixels, n, d_centres, k, d_labels, d_totals);
        move_centres<<<1, 3 * MOST_CLUSTERS>>>(d_centres, k, d_totals);
    }

    hipMemcpy(centres, d_centres, sizeof(double) * 3 * k, hipMemcpyDeviceToHost);
    hipMemcpy(labels, d_labels, sizeof(int) * n, hipMemcpyDeviceToHost);
    hipFree(d_pixels);
    hipFree(d_centres);
    hipFree(d_totals);
    hipFree(d_labels);
}
