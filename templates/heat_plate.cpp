// Lets heat spread through a plate whose edges keep their temperature.
#include <hip/hip_runtime.h>

#include <utility>

// TODO 1: a kernel for one step.

void heat(double *u, int rows, int cols, double r, int steps) {
    // TODO 2: copy u in, take the steps, and copy it out.
}

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <cmath>
#include <cstdio>
#include <vector>

int main() {
    // A sine wave that is 0 on the edges keeps its shape, and shrinks by a known factor.
    const int rows = 41, cols = 67, steps = 15;
    const double r = 0.2, down = M_PI / (rows - 1), across = M_PI / (cols - 1);
    std::vector<double> start(rows * cols);
    for (int i = 0; i < rows * cols; i++)
        start[i] = std::sin(down * (i / cols)) * std::sin(across * (i % cols));
    std::vector<double> u = start;
    heat(u.data(), rows, cols, r, steps);
    double factor = std::pow(1 + r * (2 * std::cos(down) + 2 * std::cos(across) - 4), steps);
    int wrong = 0;
    for (int i = 0; i < rows * cols; i++)
        wrong += !(std::fabs(u[i] - factor * start[i]) < 1e-10);
    printf("%s\n", wrong ? "FAILED" : "PASSED");
    return wrong ? 1 : 0;
}
