// Runs all rounds of gossip in one cooperative launch.
#include <cstdio>
#include <cstdlib>
#include <hip/hip_runtime.h>

// This one comes after hip_runtime.h.
#include <hip/hip_cooperative_groups.h>

void gossip_rounds(float *opinion, const int *source, int n, int rounds) {
    // Your code goes here, and your kernels above.
}
