// Turns scores into shares of a whole, with the host and the GPU taking turns on one array.
#include <cmath>
#include <cstring>
#include <hip/hip_runtime.h>

__global__ void exponentiate(double *x, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        x[i] = exp(x[i]);
}

__global__ void divide(double *x, double total, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        x[i] /= total;
}

void to_shares(const double *scores, double *shares, int n) {
    // TODO: exponentiate, add up on the host, and divide, all in one managed array.
}

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <cstdio>
#include <vector>

int main() {
    std::vector<double> scores = {std::log(1), std::log(2), std::log(3), std::log(4)}, shares(4);
    to_shares(scores.data(), shares.data(), 4);
    int wrong = 0;
    for (int i = 0; i < 4; i++)
        wrong += !(std::fabs(shares[i] - 0.1 * (i + 1)) < 1e-12);
    printf("%s\n", wrong ? "FAILED" : "PASSED");
    return wrong ? 1 : 0;
}
