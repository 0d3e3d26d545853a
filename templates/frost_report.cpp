// Counts the frosty readings of a weather station, and finds its highest reading.
#include <climits>
#include <hip/hip_runtime.h>

__global__ void survey(const int *readings, int n, int *frosts, int *highest) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    // TODO 1: if this thread has a reading and it is below zero, count it in *frosts.
    // TODO 2: raise *highest to this reading, if it is higher.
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

    // TODO 3: give *d_frosts and *d_highest their starting values.

    survey<<<(n + 255) / 256, 256>>>(d_readings, n, d_frosts, d_highest);

    hipMemcpy(frosts, d_frosts, sizeof(int), hipMemcpyDeviceToHost);
    hipMemcpy(highest, d_highest, sizeof(int), hipMemcpyDeviceToHost);
    hipFree(d_readings);
    hipFree(d_frosts);
    hipFree(d_highest);
}

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <cstdio>
#include <vector>

int main() {
    std::vector<int> readings = {-4, -9, -2, -7, -3};
    int frosts = 0, highest = 0;
    frost_report(readings.data(), 5, &frosts, &highest);
    bool wrong = frosts != 5 || highest != -2;
    printf("%s\n", wrong ? "FAILED" : "PASSED");
    return wrong ? 1 : 0;
}
