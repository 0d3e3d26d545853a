// Prints the time model's estimate of a launch, as a line that time_model_bench.sh reads.
#include <cstdio>
#include <hip/hip_runtime.h>
#include <string>

template <typename T> T *zeros(size_t count) {
    T *array;
    hipMalloc(&array, count * sizeof(T));
    hipMemset(array, 0, count * sizeof(T));
    return array;
}

// `times` scales a launch that was cut short to the size that was measured.
template <typename Launch> void estimate(const std::string &name, double times, Launch launch) {
    hipEvent_t before, after;
    float milliseconds;
    hipEventCreate(&before);
    hipEventCreate(&after);
    hipEventRecord(before);
    launch();
    hipEventRecord(after);
    hipEventSynchronize(after);
    hipEventElapsedTime(&milliseconds, before, after);
    printf("%s %.6g\n", name.c_str(), milliseconds * times);
    hipEventDestroy(before);
    hipEventDestroy(after);
}
