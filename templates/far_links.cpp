// Doubles the reach of every page's link, round after round.
#include <hip/hip_runtime.h>
#include <utility>

// TODO: this is right for one block only. Both the kernel and its caller will have to change.
__global__ void jump(int *link, int n, int rounds) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    for (int round = 0; round < rounds; round++) {
        int target = i < n ? link[link[i]] : 0;
        __syncthreads();
        if (i < n)
            link[i] = target;
        __syncthreads();
    }
}

void far_links(int *link, int n, int rounds) {
    size_t bytes = n * sizeof(int);
    int *d_link;
    hipMalloc(&d_link, bytes);
    hipMemcpy(d_link, link, bytes, hipMemcpyHostToDevice);
    jump<<<(n + 255) / 256, 256>>>(d_link, n, rounds);
    hipMemcpy(link, d_link, bytes, hipMemcpyDeviceToHost);
    hipFree(d_link);
}

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <cstdio>
#include <vector>

int main() {
    const int n = 500009, step = 1001;
    std::vector<int> link(n);
    for (int i = 0; i < n; i++)
        link[i] = (i + step) % n;
    far_links(link.data(), n, 3);
    int wrong = 0;
    for (int i = 0; i < n; i++)
        wrong += link[i] != (i + 8 * step) % n;
    printf("%s\n", wrong ? "FAILED" : "PASSED");
    return wrong ? 1 : 0;
}
