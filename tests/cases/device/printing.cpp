// The same calls of printf, on the host with an argument and in a kernel without one.
#include <hip/hip_runtime.h>
#include <cstdio>

__host__ __device__ void say(int t) {
    printf("%d %5d|%-5d|%05d %+d %u %x %#X %o\n", -t, t, t, t, t, -1u - t, 255 + t, 255u, 8);
    printf("%ld %llu %zu %hd %hhu %c%%\n", -5000000000L, ~0ull, sizeof(double), (short)-3, (unsigned char)200, 'a' + t);
    printf("%f %.2f %10.3e %g %*d %.*f\n", 1.5f * t, 2.0 / 3, 12345.678, 1e-5, 4, t, 1, 0.25);
    printf("%s, %-8s|%.3s %s|\n", "a string that is longer than one packet of seven words can carry", "left", "clipped", "");
    printf("no conversions\n");
}

__global__ void chosen_threads() {
    for (int t = 0; t < 3; t++)
        if (blockIdx.x == t && threadIdx.x == 40 * t) say(t);
}

int main(int argc, char **) {
    if (argc > 1)
        for (int t = 0; t < 3; t++) say(t);
    else
        chosen_threads<<<3, 128>>>();
    hipDeviceSynchronize();
}
