// Applies a formula that a user typed, by compiling it with hiprtc.
#include <cstdio>
#include <cstdlib>
#include <hip/hip_runtime.h>
#include <hip/hiprtc.h>
#include <string>
#include <vector>

// formula is an expression in the float x, such as "2 * x + sinf(x)". Replaces each of the n values
// by the formula's result for it, and returns 0. If the formula does not compile, leaves the values
// alone and returns 1. The pointers are the host's.
int apply_formula(const char *formula, float *values, int n) {
    return 0;
}
