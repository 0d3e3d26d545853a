// Merges two sorted arrays, with an equal piece of the result for each thread.
#include <hip/hip_runtime.h>

#include <cstdio>
#include <cstdlib>

// All arrays are on the host. a and b rise, and neither is empty. merged has room for na + nb.
void merge_path(const int *a, int na, const int *b, int nb, int *merged) {}
