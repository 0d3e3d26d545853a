// Every thread says who it is.
#include <cstdio>
#include <hip/hip_runtime.h>

__global__ void greet() {
    int block = blockIdx.x, thread = threadIdx.x;
    printf("Hello from block %d, thread %d\n", block, thread);
}

void hello(int blocks, int threads) {
    greet<<<blocks, threads>>>();
    hipDeviceSynchronize();
}
