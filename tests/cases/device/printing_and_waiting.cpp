// printing_and_waiting NAME: launches that print, and that the simulator runs more than once.
#include <hip/hip_runtime.h>
#include <cstdio>
#include <string>
enum { BLOCKS = 8, THREADS = 64 };
#define B (int)blockIdx.x

// The blocks take their turns from the last to the first.
__global__ void backwards(int *turn, int *x) {
    if (threadIdx.x > 0) return;
    printf("block %d waits\n", B);
    while (atomicAdd(turn, 0) != BLOCKS - 1 - B) continue;
    __threadfence();
    printf("block %d finds %d\n", B, *x);
    *x += B;
    printf("block %d is done\n", B);
    __threadfence();
    atomicAdd(turn, 1);
}

__global__ void wait_for_flag(volatile int *flag) {
    int line = 1;
    while (!*flag) printf("%d %s %s %s\n", line++, "takes", "several", "calls");
    printf("%d takes several calls\n", line);
}

__global__ void in_place(int *x) {
    if (B + threadIdx.x == 0) printf("in place\n");
    x[B * THREADS + threadIdx.x] += 1;
}

int main(int, char **argv) {
    int *flag, *x;
    hipStream_t one, other;
    hipHostMalloc(&flag, sizeof *flag), hipMalloc(&x, BLOCKS * THREADS * sizeof *x);
    hipMemset(x, 0, BLOCKS * THREADS * sizeof *x), hipDeviceSynchronize();
    hipStreamCreate(&one), hipStreamCreate(&other);
    *flag = 0;
    if (argv[1] == std::string("backwards")) {
        backwards<<<BLOCKS, THREADS>>>(x, x + THREADS);
    } else if (argv[1] == std::string("in_vain")) {
        wait_for_flag<<<BLOCKS, 1>>>(x);
    } else {
        wait_for_flag<<<1, 1, 0, one>>>(flag);
        hipStreamQuery(one);
        in_place<<<BLOCKS, THREADS, 0, other>>>(x);
        hipStreamSynchronize(other);
        __atomic_store_n(flag, 1, __ATOMIC_RELEASE);
    }
    hipDeviceSynchronize();
    hipStreamDestroy(one), hipStreamDestroy(other), hipFree(x), hipHostFree(flag);
}
