// Follows a river hour by hour, by replaying a graph.
#include <cstdio>
#include <cstdlib>
#include <hip/hip_runtime.h>

void river_replay(double *level, const double *rain, int n, int hours) {
    // Your code goes here, and your kernels above.
}
