// Finds each house's distance to its nearest bus stop, taking the stops a tile at a time.
#include <climits>
#include <hip/hip_runtime.h>

const int TILE = 256;

__global__ void search(const int *houses, int n, const int *stops, int m, int *distance) {
    // TODO: a thread for each house. Start from a distance of INT_MAX; min and abs work in kernels.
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

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <cstdio>
#include <vector>

int main() {
    const int n = 300, m = 600;
    std::vector<int> houses(n), stops(m), distance(n);
    for (int j = 0; j < m; j++)
        stops[j] = 100 * j;
    for (int i = 0; i < n; i++)
        houses[i] = 200 * i + i % 40;
    nearest_stop(houses.data(), n, stops.data(), m, distance.data());
    int wrong = 0;
    for (int i = 0; i < n; i++)
        wrong += distance[i] != i % 40;
    printf("%s\n", wrong ? "FAILED" : "PASSED");
    return wrong ? 1 : 0;
}
