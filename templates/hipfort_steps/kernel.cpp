// One step of smoothing, for Fortran to call. The row's ends are neighbours.
#include <hip/hip_runtime.h>

__global__ void smooth_once(const double *from, double *to, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        to[i] = (from[(i + n - 1) % n] + 2 * from[i] + from[(i + 1) % n]) / 4;
}

extern "C" void launch_step(const double *d_from, double *d_to, int n) {
    smooth_once<<<(n + 255) / 256, 256>>>(d_from, d_to, n);
}
