// late_slips NAME: a mistake that begins only once the blocks run on all cores. It prints a digest
// of what the launch left in memory.
#include <hip/hip_runtime.h>
#include <cassert>
#include <cstdio>
#include <cstring>
#include <vector>
enum { BLOCKS = 2000, LATE = 1000, THREADS = 256, CELLS = BLOCKS * THREADS };
#define B blockIdx.x
#define T threadIdx.x
#define I (B * THREADS + T)

// All of `full` is written before the launch, `part` in stripes, and `fresh` not at all.
#define KERNEL(name) __global__ void name(int *full, int *part, int *fresh)

KERNEL(reads_ahead) {
    int value = B >= LATE && B + 150 < BLOCKS ? full[I + 150 * THREADS] : 1;
    full[I] += value;
}
KERNEL(reads_behind) { fresh[I] = B >= LATE ? fresh[I - 70 * THREADS] + 1 : B; }
KERNEL(reads_fresh_ahead) { fresh[I] = B >= LATE && B + 150 < BLOCKS ? fresh[I + 150 * THREADS] + 1 : B; }
KERNEL(reads_stripes_ahead) { part[I] = B >= LATE && B + 150 < BLOCKS ? part[I + 150 * THREADS] + 1 : B; }
KERNEL(counts) {
    if (B >= LATE && T == 0) *full += B;
}
KERNEL(races_after_atomics) {
    full[I] += 1;
    if (B >= LATE && T == 0) atomicAdd(part, 1);
    if (B > LATE + 5) fresh[I] = full[I - THREADS];
}
KERNEL(prints_first) {
    if (I == 0) printf("%d\n", full[0]);
    full[I] += B >= LATE && B + 150 < BLOCKS ? full[I + 150 * THREADS] : 1;
}
KERNEL(prints_what_races) {
    full[I] = B;
    if (I != LATE * THREADS) return;
    for (int i = 0; i < 500000; i++) asm volatile("s_sleep 1" ::: "memory");
    printf("%d\n", full[I + 400 * THREADS]);
}
KERNEL(hangs_first) {
    full[I] += 1;
    while (B == LATE) __builtin_amdgcn_s_sleep(1);
    if (B == LATE + 200) full[-1] = 0;
}
KERNEL(asserts_first) {
    full[I] += 1;
    assert(B != LATE || T != 3);
    if (B > LATE) fresh[I + CELLS] = 0;
}

int main(int, char **argv) {
#define NAMED(kernel) {#kernel, kernel}
    const struct { const char *name; decltype(&counts) kernel; } kernels[] = {
        NAMED(reads_ahead), NAMED(reads_behind), NAMED(reads_fresh_ahead), NAMED(reads_stripes_ahead),
        NAMED(counts), NAMED(races_after_atomics), NAMED(prints_first), NAMED(prints_what_races),
        NAMED(hangs_first), NAMED(asserts_first)};
    int *buffers[3];
    for (int *&buffer : buffers) hipMalloc(&buffer, CELLS * sizeof(int));
    hipMemset(buffers[0], 1, CELLS * sizeof(int));
    hipMemset2D(buffers[1], 1000, 2, 600, CELLS * sizeof(int) / 1000);
    for (auto &named : kernels)
        if (strcmp(named.name, argv[1]) == 0) named.kernel<<<BLOCKS, THREADS>>>(buffers[0], buffers[1], buffers[2]);
    unsigned digest = 0;
    for (int *buffer : buffers) {
        std::vector<unsigned> host(CELLS);
        hipMemcpy(host.data(), buffer, CELLS * sizeof(int), hipMemcpyDeviceToHost);
        for (unsigned value : host) digest = digest * 31 + value;
        hipFree(buffer);
    }
    printf("%x\n", digest);
}
