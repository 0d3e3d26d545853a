// Follows a sound wave through a closed room, on a staggered grid.
#include <hip/hip_runtime.h>

void wave(double *p, int rows, int cols, double k, int steps) {
    // TODO: the kernels and the host's side are all yours.
}

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <cmath>
#include <cstdio>
#include <vector>

int main() {
    // A standing wave keeps its shape, so one pressure and one flow can stand for the room.
    const int rows = 30, cols = 47, steps = 20;
    const double k = 0.5, down = 2 * M_PI / rows, across = 3 * M_PI / cols;
    std::vector<double> start(rows * cols);
    for (int i = 0; i < rows * cols; i++)
        start[i] = std::cos(down * (i / cols + 0.5)) * std::cos(across * (i % cols + 0.5));
    std::vector<double> p = start;
    wave(p.data(), rows, cols, k, steps);
    double height = 1, outflow = 0;
    for (int s = 0; s < steps; s++) {
        outflow += k * (4 - 2 * std::cos(down) - 2 * std::cos(across)) * height;
        height -= k * outflow;
    }
    int wrong = 0;
    for (int i = 0; i < rows * cols; i++)
        wrong += !(std::fabs(p[i] - height * start[i]) < 1e-10);
    printf("%s\n", wrong ? "FAILED" : "PASSED");
    return wrong ? 1 : 0;
}
