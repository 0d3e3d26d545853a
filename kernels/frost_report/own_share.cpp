// Counts the frosty readings of a weather station, and finds its highest reading.
#include <climits>
#include <hip/hip_runtime.h>

__global__ void survey(const int *readings, int n, int *frosts, int *highest) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int count = 0, best = INT_MIN;
    for (int k = 4 * i; k < n && k < 4 * i + 4; k++) {
        count += readings[k] < 0;
        best = max(best, readings[k]);
    }
    atomicAdd(frosts, count);
    atomicMax(highest, best);
}

// frosts and highest each point to one int on the host.
void frost_report(const int *readings, int n, int *frosts, int *highest) {
    int *d_readings;
    hipMalloc(&d_readings, n * sizeof(int));
    hipMemcpy(d_readings, readings, n * sizeof(int), hipMemcpyHostToDevice);
    int *d_frosts;
    hipMalloc(&d_frosts, sizeof(int));
    int *d_highest;
    hipMalloc(&d_highest, sizeof(int));

    int lowest_possible = INT_MIN;
    hipMemset(d_frosts, 0, sizeof(int));
    hipMemcpy(d_highest, &lowest_possible, sizeof(int), hipMemcpyHostToDevice);

    survey<<<(n + 255) / 256, 256>>>(d_readings, n, d_frosts, d_highest);

    hipMemcpy(frosts, d_frosts, sizeof(int), hipMemcpyDeviceToHost);
    hipMemcpy(highest, d_highest, sizeof(int), hipMemcpyDeviceToHost);
    hipFree(d_readings);
    hipFree(d_frosts);
    hipFree(d_highest);
}
