// Counts, for each of a few long channels, the samples that are above a limit.
#include <hip/hip_runtime.h>

#include <cstdio>
#include <cstdlib>

void count_loud(const float *samples, int *counts, int channels, int length, float limit) {}
