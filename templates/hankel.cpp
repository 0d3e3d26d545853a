// The discrete Hankel transform of many radial profiles.
#include <hip/hip_runtime.h>

void hankel(const double *f, const double *z, double *out, int profiles, int n) {
    // TODO: the kernels and the host's side are all yours.
}

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <cmath>
#include <cstdio>
#include <vector>

int main() {
    // The transform of exp(-a r^2) is exp(-q^2 / 4a) / 2a. Sample k is at r = z[k] / z[n].
    const int profiles = 3, n = 40;
    std::vector<double> z(n + 1), f(profiles * n), out(profiles * n);
    for (int k = 0; k <= n; k++) {
        z[k] = (k + 0.75) * M_PI;
        for (int turn = 0; turn < 5; turn++)
            z[k] += j0(z[k]) / j1(z[k]);
    }
    for (int i = 0; i < profiles * n; i++)
        f[i] = std::exp(-(30 + 10 * (i / n)) * std::pow(z[i % n] / z[n], 2));
    hankel(f.data(), z.data(), out.data(), profiles, n);
    int wrong = 0;
    for (int i = 0; i < profiles * n; i++) {
        double a = 30 + 10 * (i / n), q = z[i % n];
        wrong += !(std::fabs(out[i] - std::exp(-q * q / (4 * a)) / (2 * a)) < 1e-9);
    }
    printf("%s\n", wrong ? "FAILED" : "PASSED");
    return wrong ? 1 : 0;
}
