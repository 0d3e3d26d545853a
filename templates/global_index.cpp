// Each thread writes its block and its place into an element of its own.
#include <hip/hip_runtime.h>

__global__ void take_seat(int *seats) {
    // TODO 1: work out this thread's global index.

    // TODO 2: at that index of seats, store 1000 * (its block) + (its place in the block).
}

// Makes an array on the GPU, runs the kernel on it and fetches it. There is nothing to change here.
void number_seats(int *seats, int blocks, int threads) {
    size_t bytes = sizeof(int) * blocks * threads;
    int *d_seats;
    hipMalloc(&d_seats, bytes);
    take_seat<<<blocks, threads>>>(d_seats);
    hipMemcpy(seats, d_seats, bytes, hipMemcpyDeviceToHost);
    hipFree(d_seats);
}

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <cmath>
#include <cstdio>
#include <vector>

int main() {
    const int blocks = 3, threads = 5;
    std::vector<int> seats(blocks * threads);
    number_seats(seats.data(), blocks, threads);
    int wrong = 0;
    for (int i = 0; i < blocks * threads; i++)
        wrong += seats[i] != 1000 * (i / threads) + i % threads;
    printf("%s\n", wrong ? "FAILED" : "PASSED");
    return wrong ? 1 : 0;
}
