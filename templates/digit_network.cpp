// chances = softmax(relu(x w1 + b1) w2 + b2). All arrays are the host's, and row-major.
// x is batch by 64, w1 is 64 by 128, w2 is 128 by 10, and chances is batch by 10.
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <hip/hip_runtime.h>

void digit_network(const float *x, const float *w1, const float *b1, const float *w2,
                   const float *b2, float *chances, int batch) {
    // Your code goes here.
}
