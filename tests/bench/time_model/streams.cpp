// One double for each thread, at a chosen occupancy. Times are for 2^30 threads. An array of
// LENGTH elements is gone through again and again, so that short ones stay in the L2.
#include "timer.h"

constexpr int THREADS = 1 << 23, WHOLE = THREADS, SHARED_BYTES = 64 << 10, QUEUED = 20;

enum Kind { WRITE, READ, SCALE, TRIAD };

template <Kind KIND, int LENGTH>
__global__ void stream(double *out, const double *a, const double *b, const double *c) {
    int i = (blockIdx.x * blockDim.x + threadIdx.x) % LENGTH;
    double value = KIND == WRITE ? 1 : KIND == TRIAD ? a[i] * b[i] + c[i] : 3 * a[i];
    if (KIND != READ || value == 7)
        out[i] = value;
}

static double *arrays[4];

template <Kind KIND, int LENGTH>
void run(const char *kind, const char *size, int block, int together) {
    std::string name = std::string(kind) + "/" + size + "/" + std::to_string(block) + "x" +
                       std::to_string(together);
    estimate(name, double(1 << 30) / THREADS, [=] {
        stream<KIND, LENGTH><<<THREADS / block, block, SHARED_BYTES / together>>>(
            arrays[0], arrays[1], arrays[2], arrays[3]);
    });
}

template <int LENGTH> void run_kinds(const char *size, int block, int together) {
    run<WRITE, LENGTH>("write", size, block, together);
    run<READ, LENGTH>("read", size, block, together);
    run<SCALE, LENGTH>("scale", size, block, together);
    run<TRIAD, LENGTH>("triad", size, block, together);
}

int main() {
    for (double *&array : arrays)
        array = zeros<double>(THREADS);
    run_kinds<WHOLE>("memory", 64, 1);
    for (int block : {128, 256, 512, 1024})
        run_kinds<WHOLE>("memory", block, 2);
    for (int block : {64, 256, 1024}) {
        run_kinds<81889>("1279kB", block, 2);
        run_kinds<368609>("5759kB", block, 2);
        run_kinds<1253345>("19583kB", block, 2);
    }
    for (int block : {32, 64, 128, 256})
        estimate("small-blocks/" + std::to_string(block), double(1 << 30) / THREADS, [=] {
            stream<SCALE, WHOLE>
                <<<THREADS / block, block>>>(arrays[0], arrays[1], nullptr, nullptr);
        });
    for (int count : {4096, 1 << 20})
        estimate("short/" + std::to_string(count), 1.0 / QUEUED, [=] {
            for (int i = 0; i < QUEUED; i++)
                stream<SCALE, WHOLE><<<count / 256, 256>>>(arrays[0], arrays[1], nullptr, nullptr);
        });
    for (double *array : arrays)
        hipFree(array);
}
