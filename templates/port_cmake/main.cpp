// smooth INPUT OUTPUT: reads a count and that many numbers, and writes them smoothed.
#include "filter.h"

#include <cstdio>

int main(int argc, char **argv) {
    int n = 0;
    if (argc != 3 || !freopen(argv[1], "r", stdin) || scanf("%d", &n) != 1) {
        fprintf(stderr, "usage: smooth INPUT OUTPUT\n");
        return 2;
    }
    std::vector<double> values(n);
    for (double &value : values)
        if (scanf("%lf", &value) != 1)
            return 2;

    smooth(values);

    if (!freopen(argv[2], "w", stdout))
        return 2;
    for (double value : values)
        printf("%.17g\n", value);
}
