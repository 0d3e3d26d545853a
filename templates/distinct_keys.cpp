// Counts the different keys in an array, by putting them all into a hash table.
#include <hip/hip_runtime.h>

const int EMPTY = -1;

// Where the search for a key starts.
__device__ int home_slot(int key, int slots) {
    return key * 2654435761u % slots;
}

// Puts key into the table. Returns true if this call put it there, and false if it was there.
__device__ bool insert(int *table, int slots, int key) {
    int slot = home_slot(key, slots);
    // TODO: try to claim the slot. If another key has it, go on to the next, wrapping round.
    return false;
}

__global__ void insert_all(const int *keys, int n, int *table, int slots, int *count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && insert(table, slots, keys[i]))
        atomicAdd(count, 1);
}

// No key is negative.
int distinct_keys(const int *keys, int n) {
    int slots = 2 * n + 1; // never full, so every search ends
    int *d_keys;
    hipMalloc(&d_keys, n * sizeof(int));
    hipMemcpy(d_keys, keys, n * sizeof(int), hipMemcpyHostToDevice);
    int *d_table;
    hipMalloc(&d_table, slots * sizeof(int));
    hipMemset(d_table, 0xff, slots * sizeof(int)); // four bytes of 0xff make -1
    int *d_count;
    hipMalloc(&d_count, sizeof(int));
    hipMemset(d_count, 0, sizeof(int));

    insert_all<<<(n + 255) / 256, 256>>>(d_keys, n, d_table, slots, d_count);

    int count;
    hipMemcpy(&count, d_count, sizeof(int), hipMemcpyDeviceToHost);
    hipFree(d_keys);
    hipFree(d_table);
    hipFree(d_count);
    return count;
}

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <cstdio>
#include <vector>

int main() {
    const int n = 1000;
    std::vector<int> keys(n);
    for (int i = 0; i < n; i++)
        keys[i] = i % 377 * (i % 377);
    bool wrong = distinct_keys(keys.data(), n) != 377;
    printf("%s\n", wrong ? "FAILED" : "PASSED");
    return wrong ? 1 : 0;
}
