// Follows many loans through months of interest and payments.
// TODO: this runs on the CPU's cores. Do the same work on the GPU.
#include <hip/hip_runtime.h>

#include <thread>
#include <vector>

void repay_chunk(double *debt, const double *rate, double payment, int months, long count) {
    for (long i = 0; i < count; i++) {
        double owed = debt[i], growth = 1 + rate[i];
        for (int month = 0; month < months; month++)
            owed = owed * growth - payment;
        debt[i] = owed;
    }
}

void repay(double *debt, const double *rate, double payment, int months, int n) {
    const int cores = 4;
    std::vector<std::thread> workers;
    for (int t = 0; t < cores; t++) {
        long first = (long)n * t / cores, last = (long)n * (t + 1) / cores;
        workers.push_back(
            std::thread(repay_chunk, debt + first, rate + first, payment, months, last - first));
    }
    for (std::thread &worker : workers)
        worker.join();
}

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <cmath>
#include <cstdio>
#include <vector>

int main() {
    const int n = 10007, months = 24;
    std::vector<double> debt(n, 8000), rate(n);
    for (int i = 0; i < n; i++)
        rate[i] = 0.001 * (1 + i % 9);
    repay(debt.data(), rate.data(), 100, months, n);
    int wrong = 0;
    for (int i = 0; i < n; i++) {
        double growth = std::pow(1 + rate[i], months);
        wrong += !(std::fabs(debt[i] - (8000 * growth - 100 * (growth - 1) / rate[i])) < 1e-6);
    }
    printf("%s\n", wrong ? "FAILED" : "PASSED");
    return wrong ? 1 : 0;
}
