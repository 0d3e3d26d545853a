// Moves n stars under each other's gravity, for `steps` steps of dt. Both arrays are the host's.
// stars holds x, y, z and the mass of each star, and velocities holds vx, vy and vz.
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <hip/hip_runtime.h>

void star_cluster(float *stars, float *velocities, int n, float dt, int steps) {
    // Your code goes here.
}
