// Fades from one recording to another: out = (1 - t) * a + t * b.
#include <hip/hip_runtime.h>

#include <cstdio>
#include <cstdlib>

void wide_crossfade(const float *a, const float *b, float *out, float t, int n) {}
