// A comparison with shared cells that nothing wrote is added to a count, with no branch.
#include <hip/hip_runtime.h>
#include <cstdio>

#ifdef FIXED
#define COMPARED n
#else
#define COMPARED 64
#endif

__global__ void rank(int *place, int n) {
    __shared__ int key[64];
    key[threadIdx.x] = 7 * threadIdx.x % n;
    __syncthreads();
    int smaller = 0;
    for (int j = 0; j < COMPARED; j++)
        smaller += key[j] < key[threadIdx.x]; // <- uninitialized
    place[threadIdx.x] = smaller;
}

int main() {
    const int n = 40;
    int place[n], *d_place;
    hipMalloc(&d_place, sizeof place);
    rank<<<1, n>>>(d_place, n);
    hipMemcpy(place, d_place, sizeof place, hipMemcpyDeviceToHost);
    hipFree(d_place);
    int bad = 0;
    for (int i = 0; i < n; i++) bad += place[i] != 7 * i % n;
    puts(bad ? "wrong" : "ok");
    return bad != 0;
}
