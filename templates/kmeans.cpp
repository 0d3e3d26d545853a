// Chooses a palette of k colours for a picture, by k-means.
#include <hip/hip_runtime.h>

#include <cmath>

const int MOST_CLUSTERS = 8;

void kmeans(const double *pixels, int n, double *centres, int k, int *labels, int rounds) {
    // TODO: the kernels and the host's side are all yours.
}

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <cstdio>
#include <vector>

int main() {
    // Greys of 0 and 0.2 make one cluster, and 0.8 and 1 another. The third centre gets nothing.
    const int n = 1000;
    const double greys[] = {0, 0.2, 0.8, 1}, expected[] = {0.1, 0.9, 7};
    std::vector<double> pixels(3 * n), centres = {0, 0, 0, 0.3, 0.3, 0.3, 7, 7, 7};
    std::vector<int> labels(n);
    for (int j = 0; j < 3 * n; j++)
        pixels[j] = greys[j / 3 % 4];
    kmeans(pixels.data(), n, centres.data(), 3, labels.data(), 3);
    int wrong = 0;
    for (int j = 0; j < 9; j++)
        wrong += !(std::fabs(centres[j] - expected[j / 3]) < 1e-10);
    for (int i = 0; i < n; i++)
        wrong += labels[i] != i % 4 / 2;
    printf("%s\n", wrong ? "FAILED" : "PASSED");
    return wrong ? 1 : 0;
}
