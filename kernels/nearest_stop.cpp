// Finds each house's distance to its nearest bus stop, taking the stops a tile at a time.
#include <climits>
#include <hip/hip_runtime.h>

const int TILE = 256;

__global__ void search(const int *houses, int n, const int *stops, int m, int *distance) {
    __shared__ int tile[TILE];
    int t = threadIdx.x;
    int i = blockIdx.x * TILE + t;
    int house = i < n ? houses[i] : 0;
    int least = INT_MAX;

    for (int base = 0; base < m; base += TILE) {
        int count = min(TILE, m - base);
        if (t < count)
            tile[t] = stops[base + t];
        __syncthreads();
        for (int j = 0; j < count; j++)
            least = min(least, abs(house - tile[j]));
        __syncthreads();
    }
    if (i < n)
        distance[i] = least;
}

void nearest_stop(const int *houses, int n, const int *stops, int m, int *distance) {
    int *d_houses, *d_stops, *d_distance;
    hipMalloc(&d_houses, n * sizeof(int));
    hipMalloc(&d_stops, m * sizeof(int));
    hipMalloc(&d_distance, n * sizeof(int));
    hipMemcpy(d_houses, houses, n * sizeof(int), hipMemcpyHostToDevice);
    hipMemcpy(d_stops, stops, m * sizeof(int), hipMemcpyHostToDevice);
    search<<<(n + TILE - 1) / TILE, TILE>>>(d_houses, n, d_stops, m, d_distance);
    hipMemcpy(distance, d_distance, n * sizeof(int), hipMemcpyDeviceToHost);
    hipFree(d_houses);
    hipFree(d_stops);
    hipFree(d_distance);
}
