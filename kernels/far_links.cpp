// Doubles the reach of every page's link, round after round.
#include <hip/hip_runtime.h>
#include <utility>

__global__ void jump(const int *now, int *next, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        next[i] = now[now[i]];
}

void far_links(int *link, int n, int rounds) {
    size_t bytes = n * sizeof(int);
    int *d_now, *d_next;
    hipMalloc(&d_now, bytes);
    hipMalloc(&d_next, bytes);
    hipMemcpy(d_now, link, bytes, hipMemcpyHostToDevice);
    for (int round = 0; round < rounds; round++) {
        jump<<<(n + 255) / 256, 256>>>(d_now, d_next, n);
        std::swap(d_now, d_next);
    }
    hipMemcpy(link, d_now, bytes, hipMemcpyDeviceToHost);
    hipFree(d_now);
    hipFree(d_next);
}
