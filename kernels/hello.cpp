// Every thread says who it is.
#include <cstdio>
#include <hip/hip_runtime.h>

__global__ void greet() {
    printf("Hello from block %u, thread %u\n", blockIdx.x, threadIdx.x);
}

void hello(int blocks, int threads) {
    greet<<<blocks, threads>>>();
    hipDeviceSynchronize();
}
