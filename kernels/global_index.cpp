// Each thread writes its block and its place into an element of its own.
#include <hip/hip_runtime.h>

__global__ void take_seat(int *seats) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    seats[i] = 1000 * blockIdx.x + threadIdx.x;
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
