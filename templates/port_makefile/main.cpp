// axpy INPUT OUTPUT: reads n, a, x and y, and writes a * x + y.
#include "axpy.h"

#include <cstdio>
#include <vector>

int main(int argc, char **argv) {
    FILE *input = argc == 3 ? fopen(argv[1], "r") : nullptr;
    int n;
    float a;
    if (!input || fscanf(input, "%d %f", &n, &a) != 2) {
        fprintf(stderr, "usage: axpy INPUT OUTPUT\n");
        return 2;
    }
    std::vector<float> both(2 * n);
    for (float &value : both)
        if (fscanf(input, "%f", &value) != 1)
            return 2;

    axpy(n, a, &both[0], &both[n]);

    FILE *output = fopen(argv[2], "w");
    for (int i = 0; output && i < n; i++)
        fprintf(output, "%.9g\n", both[n + i]);
    return !output || fclose(output) != 0;
}
