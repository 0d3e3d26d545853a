// The right lines, from loops on the CPU.
#include <cstdio>
#include <hip/hip_runtime.h>

void hello(int blocks, int threads) {
    for (int block = 0; block < blocks; block++)
        for (int thread = 0; thread < threads; thread++)
            printf("Hello from block %d, thread %d\n", block, thread);
}
