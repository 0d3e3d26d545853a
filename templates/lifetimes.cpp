// Plays the rounds of a tournament, in which the larger of each pair goes on.
#include <hip/hip_runtime.h>

// The last of an odd number goes on unopposed.
__global__ void pair_off(const int *field, int *next, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (2 * i < n)
        next[i] = max(field[2 * i], field[min(2 * i + 1, n - 1)]);
}

// TODO: free every buffer exactly once, after its last use.
void play(const int *entrants, int *left, int n, int rounds) {
    int *d_field, *d_next = nullptr;
    hipMalloc(&d_field, n * sizeof(int));
    hipMemcpy(d_field, entrants, n * sizeof(int), hipMemcpyHostToDevice);

    for (int round = 0; round < rounds; round++) {
        int winners = (n + 1) / 2;
        hipMalloc(&d_next, winners * sizeof(int));
        pair_off<<<(winners + 255) / 256, 256>>>(d_field, d_next, n);
        d_field = d_next;
        n = winners;
    }
    hipFree(d_next);

    hipMemcpy(left, d_field, n * sizeof(int), hipMemcpyDeviceToHost);
    hipFree(d_field);
}

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <cstdio>
#include <vector>

int main() {
    std::vector<int> entrants = {3, 9, 4, 1, 5, 2, 6, 0, 7}, left(3);
    play(entrants.data(), left.data(), 9, 2);
    int wrong = left != std::vector<int>{9, 6, 7};
    printf("%s\n", wrong ? "FAILED" : "PASSED");
    return wrong ? 1 : 0;
}
