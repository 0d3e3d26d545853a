// What the ordinary kernels share. Each work is written twice, as a launch and as a serial loop.
// With -DSERIAL a file is plain C++ and runs the loop. It prints the seconds that the work took,
// and a sum of its output by which the two can be compared.
#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <initializer_list>
#include <vector>

#ifndef SERIAL
#include <hip/hip_runtime.h>
#endif

enum { BLOCK = 256 };

inline unsigned scramble(unsigned i) {
    i = (i ^ i >> 16) * 0x45d9f3bu;
    i = (i ^ i >> 16) * 0x45d9f3bu;
    return i ^ i >> 16;
}

// A permutation of 0 to n - 1, for a power of two.
inline unsigned shuffled(unsigned i, unsigned n) {
    for (int round = 0; round < 3; round++) {
        i = (i * 0x9e3779b1u + 12345) & (n - 1);
        i ^= i >> 9;
    }
    return i;
}

// An array where the work runs, whose element i starts as value(i).
template <class T> class Array {
    std::vector<T> host;
    T *data;

  public:
    template <class Value> Array(size_t count, Value value) : host(count), data(host.data()) {
        T *first = host.data();
        for (size_t i = 0; i < count; i++)
            first[i] = (T)value((unsigned)i);
#ifndef SERIAL
        if (hipMalloc(&data, count * sizeof(T)) != hipSuccess ||
            hipMemcpy(data, first, count * sizeof(T), hipMemcpyHostToDevice) != hipSuccess)
            abort();
#endif
    }
    explicit Array(size_t count) : Array(count, [](unsigned) { return 0; }) {}
    Array(const Array &) = delete;
#ifndef SERIAL
    ~Array() {
        (void)hipFree(data);
    }
#endif

    T *get() const {
        return data;
    }
    T &operator[](size_t i) const {
        return data[i];
    }

    double sum() {
        T *first = host.data();
#ifndef SERIAL
        if (hipMemcpy(first, data, host.size() * sizeof(T), hipMemcpyDeviceToHost) != hipSuccess)
            abort();
#endif
        double total = 0;
        for (size_t i = 0, count = host.size(); i < count; i++)
            total += std::fabs((double)first[i]) * (double)(1 + i % 7);
        return total;
    }
};

template <class T, class Work> void measure(Array<T> &output, Work work) {
    auto start = std::chrono::steady_clock::now();
    work();
#ifndef SERIAL
    if (hipDeviceSynchronize() != hipSuccess)
        abort();
#endif
    std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    printf("%.6f %.9g\n", taken.count(), output.sum());
}

#ifdef SERIAL
#define ON_DEVICE(...)
#define ON_HOST(...) __VA_ARGS__
#else
#define ON_DEVICE(...) __VA_ARGS__
#define ON_HOST(...)
#endif
#define LAUNCH(kernel, grid, block, ...) \
    ON_DEVICE(hipLaunchKernelGGL(kernel, dim3(grid), dim3(block), 0, 0, __VA_ARGS__))

struct Work {
    const char *name;
    void (*run)(int size);
    int size;
};

// The arguments are a work's name, and perhaps its size. With none, it lists the names.
inline int choose(int argc, char **argv, std::initializer_list<Work> works) {
    for (const Work &work : works) {
        if (argc == 1) {
            puts(work.name);
        } else if (strcmp(argv[1], work.name) == 0) {
            work.run(argc > 2 ? atoi(argv[2]) : work.size);
            return 0;
        }
    }
    return argc == 1 ? 0 : 2;
}
