// Lists the indices of the energies that are above a threshold, in any order.
#include <hip/hip_runtime.h>

__global__ void collect(const int *energy, int n, int threshold, int *hits, int *count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    bool hit = i < n && energy[i] > threshold;
    // TODO: take one run of places for the whole wavefront, and share it out among the hits.
    if (hit)
        hits[atomicAdd(count, 1)] = i;
}

// hits has room for n. Returns how many there are.
int find_hits(const int *energy, int n, int threshold, int *hits) {
    int *d_energy;
    hipMalloc(&d_energy, n * sizeof(int));
    hipMemcpy(d_energy, energy, n * sizeof(int), hipMemcpyHostToDevice);
    int *d_hits;
    hipMalloc(&d_hits, n * sizeof(int));
    int *d_count;
    hipMalloc(&d_count, sizeof(int));
    hipMemset(d_count, 0, sizeof(int));

    collect<<<(n + 255) / 256, 256>>>(d_energy, n, threshold, d_hits, d_count);

    int count;
    hipMemcpy(&count, d_count, sizeof(int), hipMemcpyDeviceToHost);
    hipMemcpy(hits, d_hits, count * sizeof(int), hipMemcpyDeviceToHost);
    hipFree(d_energy);
    hipFree(d_hits);
    hipFree(d_count);
    return count;
}

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <algorithm>
#include <cstdio>
#include <vector>

int main() {
    const int n = 1000;
    std::vector<int> energy(n), hits(n);
    for (int i = 0; i < n; i++)
        energy[i] = i % 3;
    int wrong = find_hits(energy.data(), n, 1, hits.data()) != 333;
    std::sort(hits.begin(), hits.begin() + 333);
    for (int i = 0; i < 333; i++)
        wrong += hits[i] != 3 * i + 2;
    printf("%s\n", wrong ? "FAILED" : "PASSED");
    return wrong ? 1 : 0;
}
