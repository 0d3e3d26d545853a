// Plays the rounds of a tournament, in which the larger of each pair goes on.
#include <hip/hip_runtime.h>

// The last of an odd number goes on unopposed.
__global__ void pair_off(const int *field, int *next, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (2 * i < n)
        next[i] = max(field[2 * i], field[min(2 * i + 1, n - 1)]);
}

void play(const int *entrants, int *left, int n, int rounds) {
    int *d_field, *d_next = nullptr;
    hipMalloc(&d_field, n * sizeof(int));
    hipMemcpy(d_field, entrants, n * sizeof(int), hipMemcpyHostToDevice);

    for (int round = 0; round < rounds; round++) {
        int winners = (n + 1) / 2;
        hipMalloc(&d_next, winners * sizeof(int));
        pair_off<<<(winners + 255) / 256, 256>>>(d_field, d_next, n);
        hipFree(d_field);
        d_field = d_next;
        n = winners;
    }

    hipMemcpy(left, d_field, n * sizeof(int), hipMemcpyDeviceToHost);
    hipFree(d_field);
}
