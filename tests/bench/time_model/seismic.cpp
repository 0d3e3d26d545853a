// A difference of radius 1 to 4 along one axis of 512^3 floats, which have a halo of that radius.
// Only some of the planes are simulated.
#include "timer.h"

constexpr int SIDE = 512, PLANES = 48, MOST_RADIUS = 4;

__constant__ float weights[2 * MOST_RADIUS + 1];

template <int RADIUS> __global__ void difference(float *out, const float *in, int row, int step) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    size_t at = (size_t(blockIdx.z + RADIUS) * row + y + RADIUS) * row + x + RADIUS;
    float sum = 0;
    for (int k = -RADIUS; k <= RADIUS; k++)
        sum += weights[k + RADIUS] * in[at + k * step];
    out[at] = sum;
}

template <int RADIUS> void run_axes(float *out, const float *in) {
    int row = SIDE + 2 * RADIUS, step = 1;
    for (const char *axis : {"x", "y", "z"}) {
        estimate(std::string("seismic/") + axis + std::to_string(RADIUS), double(SIDE) / PLANES,
                 [=] {
                     difference<RADIUS>
                         <<<dim3(SIDE / 64, SIDE / 8, PLANES), dim3(64, 8)>>>(out, in, row, step);
                 });
        step *= row;
    }
}

int main() {
    size_t count =
        size_t(SIDE + 2 * MOST_RADIUS) * (SIDE + 2 * MOST_RADIUS) * (PLANES + 2 * MOST_RADIUS);
    float *in = zeros<float>(count), *out = zeros<float>(count);
    run_axes<1>(out, in);
    run_axes<2>(out, in);
    run_axes<3>(out, in);
    run_axes<4>(out, in);
    hipFree(in);
    hipFree(out);
}
