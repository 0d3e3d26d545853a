// Gives each group of 500 values its share of the total, in one launch.
#include <cstdio>
#include <cstdlib>
#include <hip/hip_runtime.h>

void group_shares(const double *values, double *shares, int n) {
    // Your code goes here, and your kernels above.
}
