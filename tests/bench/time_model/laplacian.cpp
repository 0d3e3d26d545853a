// The seven-point Laplacian of a cube of 512^3 doubles. Only some of its planes are simulated.
#include "timer.h"

constexpr int SIDE = 512, PLANES = 34, BLOCK = 256;

struct Box {
    int width, height, depth;
    double along_x, along_y, along_z, centre; // the weights
};

enum Order { BY_POINT, BY_ADDRESS };

template <bool STREAMS> __device__ void put(double *to, double value) {
    if (STREAMS)
        __builtin_nontemporal_store(value, to);
    else
        *to = value;
}

template <bool STREAMS> __global__ void one_point(double *out, const double *in, Box box) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y, z = blockIdx.z;
    if (x < 1 || x > box.width - 2 || y < 1 || y > box.height - 2 || z < 1 || z > box.depth - 2)
        return;
    int plane = box.width * box.height;
    size_t at = z * plane + y * box.width + x;
    const double *here = in + at;
    put<STREAMS>(out + at, box.centre * here[0] + box.along_x * (here[-1] + here[1]) +
                               box.along_y * (here[-box.width] + here[box.width]) +
                               box.along_z * (here[-plane] + here[plane]));
}

// A thread has a strip of ROWS points along y, whose values it loads once.
template <int ROWS, Order ORDER, bool STREAMS>
__device__ void strip(double *out, const double *in, Box box) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, top = blockIdx.y * ROWS, z = blockIdx.z;
    if (x < 1 || x > box.width - 2 || z < 1 || z > box.depth - 2)
        return;
    int plane = box.width * box.height;
    size_t at = z * plane + top * box.width + x;
    double column[ROWS + 2], sums[ROWS] = {};
    for (int r = 0; ORDER == BY_ADDRESS && r < ROWS; r++)
        sums[r] = box.along_z * in[at + r * box.width - plane];
    column[0] = in[at - box.width];
    for (int r = 0; r < ROWS; r++) {
        const double *here = in + at + r * box.width;
        column[r + 1] = here[0];
        sums[r] += box.along_x * (here[-1] + here[1]);
        if (ORDER == BY_POINT)
            sums[r] += box.along_z * (here[-plane] + here[plane]);
    }
    column[ROWS + 1] = in[at + ROWS * box.width];
    for (int r = 0; ORDER == BY_ADDRESS && r < ROWS; r++)
        sums[r] += box.along_z * in[at + r * box.width + plane];
    for (int r = 0; r < ROWS; r++)
        if (top + r >= 1 && top + r <= box.height - 2)
            put<STREAMS>(out + at + r * box.width, sums[r] + box.centre * column[r + 1] +
                                                       box.along_y * (column[r] + column[r + 2]));
}

template <int ROWS, Order ORDER> __global__ void strips(double *out, const double *in, Box box) {
    strip<ROWS, ORDER, false>(out, in, box);
}

template <int ROWS, bool STREAMS>
__global__ void __launch_bounds__(BLOCK) bounded(double *out, const double *in, Box box) {
    strip<ROWS, BY_ADDRESS, STREAMS>(out, in, box);
}

int main() {
    double *in = zeros<double>(SIDE * SIDE * PLANES), *out = zeros<double>(SIDE * SIDE * PLANES);
    auto run = [=](const std::string &name, void (*kernel)(double *, const double *, Box),
                   int rows) {
        estimate("laplacian/" + name, (SIDE - 2.0) / (PLANES - 2), [=] {
            kernel<<<dim3(SIDE / BLOCK, SIDE / rows, PLANES), BLOCK>>>(
                out, in, Box{SIDE, SIDE, PLANES, 2, 3, 4, -18});
        });
    };
    run("baseline", one_point<false>, 1);
    run("nontemporal", one_point<true>, 1);
    run("tiled-2", strips<2, BY_POINT>, 2);
    run("tiled-4", strips<4, BY_POINT>, 4);
    run("tiled-8", strips<8, BY_POINT>, 8);
    run("tiled-16", strips<16, BY_POINT>, 16);
    run("reordered-1", strips<1, BY_ADDRESS>, 1);
    run("reordered-2", strips<2, BY_ADDRESS>, 2);
    run("reordered-4", strips<4, BY_ADDRESS>, 4);
    run("reordered-8", strips<8, BY_ADDRESS>, 8);
    run("reordered-16", strips<16, BY_ADDRESS>, 16);
    run("bounded-8", bounded<8, false>, 8);
    run("bounded-16", bounded<16, false>, 16);
    run("bounded-8-nontemporal", bounded<8, true>, 8);
    hipFree(in);
    hipFree(out);
}
