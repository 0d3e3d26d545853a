// Replaces x by a x, steps times over. Each of two GPUs has half of the rows of a.
#include <cstdio>
#include <cstdlib>
#include <hip/hip_runtime.h>

void two_gpu_walk(const double *a, double *x, int n, int steps) {
    // Your code goes here, and your kernels above.
}
