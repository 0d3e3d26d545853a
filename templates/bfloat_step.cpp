// One step of training on bfloat16 numbers: weights[i] -= rate * slopes[i].
#include <hip/hip_runtime.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>

// Both arrays hold the bits of n bfloat16 numbers, in host memory.
void bfloat_step(uint16_t *weights, const uint16_t *slopes, float rate, int n) {
    // Your code goes here.
}
