// Sorts each row of a matrix into rising order.
#include <hip/hip_runtime.h>

#include <climits>
#include <cstdio>
#include <cstdlib>

// keys is on the host. It has rows * cols elements, row after row, and cols is at most 1024.
void bitonic_rows(int *keys, int rows, int cols) {}
