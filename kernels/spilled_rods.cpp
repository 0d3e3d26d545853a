// Lets heat spread along many rods. Cell k of rod r is heat[k * rods + r]. The end cells are fixed.
#include <hip/hip_runtime.h>

#include <cstdio>
#include <cstdlib>

#define CHECK(call)                                                                 \
    do {                                                                            \
        hipError_t status_ = (call);                                                \
        if (status_ != hipSuccess) {                                                \
            fprintf(stderr, "line %d: %s\n", __LINE__, hipGetErrorString(status_)); \
            exit(1);                                                                \
        }                                                                           \
    } while (0)

const int CELLS = 68; // in every rod
const int BLOCK = 256;

__global__ void __launch_bounds__(BLOCK)
    spread(const double *before, double *after, int rods, int steps) {
    int rod = blockIdx.x * blockDim.x + threadIdx.x;
    if (rod >= rods)
        return;
    before += rod;
    after += rod;
    double cell[CELLS];
#pragma unroll
    for (int k = 0; k < CELLS; k++, before += rods)
        cell[k] = *before;
    for (int step = 0; step < steps; step++) {
        double left = cell[0];
#pragma unroll
        for (int k = 1; k < CELLS - 1; k++) {
            double here = cell[k];
            cell[k] = 0.5 * here + 0.25 * (left + cell[k + 1]);
            left = here;
        }
    }
#pragma unroll
    for (int k = 0; k < CELLS; k++, after += rods)
        *after = cell[k];
}

void spilled_rods(double *heat, int rods, int steps) {
    size_t bytes = (size_t)CELLS * rods * sizeof(double);
    double *d_heat, *d_after;
    CHECK(hipMalloc(&d_heat, bytes));
    CHECK(hipMalloc(&d_after, bytes));
    CHECK(hipMemcpy(d_heat, heat, bytes, hipMemcpyHostToDevice));

    spread<<<(rods + BLOCK - 1) / BLOCK, BLOCK>>>(d_heat, d_after, rods, steps);
    CHECK(hipGetLastError());

    CHECK(hipMemcpy(heat, d_after, bytes, hipMemcpyDeviceToHost));
    CHECK(hipFree(d_heat));
    CHECK(hipFree(d_after));
}
