// Streams that wait for values in memory. The marks are as in devices.cpp.
#include "../device/frame.h"

__global__ void fill(int *cell, int value) { *cell = value; }
__global__ void pass_on(const int *from, int *to) { *to = *from; }

struct Streams {
    hipStream_t first, second;
    uint64_t *signal;
    Buffer<int> data{2, zero};
    Streams() {
        hipStreamCreateWithFlags(&first, hipStreamNonBlocking);
        hipStreamCreateWithFlags(&second, hipStreamNonBlocking);
        hipExtMallocWithFlags((void **)&signal, sizeof *signal, hipMallocSignalMemory);
        *signal = 0;
    }
    ~Streams() { hipFree(signal); }
};

// The wait is queued before the work that it waits for.
CASE(between_streams) {
    Streams s;
    hipStreamWaitValue64(s.second, s.signal, 1ull << 40, hipStreamWaitValueGte);
    pass_on<<<1, 1, 0, s.second>>>(s.data.p, s.data.p + 1);
    fill<<<1, 1, 0, s.first>>>(s.data.p, 7);
    bool is_held = hipStreamQuery(s.second) == hipErrorNotReady && hipStreamQuery(s.second) == hipErrorNotReady;
    hipStreamWriteValue64(s.first, s.signal, 1ull << 41, 0);
    hipStreamSynchronize(s.second);
    return is_held && s.data[0] == 7 && s.data[1] == 7;
}

CASE(every_condition_from_the_host) {
    Streams s;
    const struct { unsigned flag, value, mask, before, after; } waits[] = {
        {hipStreamWaitValueGte, 5, 0xf, 0x14, 5}, {hipStreamWaitValueEq, 5, 0xf, 6, 0x15},
        {hipStreamWaitValueAnd, 6, 0x3, 4, 2},    {hipStreamWaitValueNor, 1, 0x3, 2, 1}};
    bool right = true;
    for (auto &wait : waits) {
        *s.signal = wait.before;
        hipStreamWaitValue32(s.first, s.signal, wait.value, wait.flag, wait.mask);
        hipStreamQuery(s.first);
        right &= hipStreamQuery(s.first) == hipErrorNotReady;
        *s.signal = wait.after;
        right &= hipStreamSynchronize(s.first) == hipSuccess;
    }
    return right;
}

CASE(host_polls_the_value) {
    Streams s;
    int *pinned;
    hipHostMalloc(&pinned, 2 * sizeof(int));
    pinned[1] = 0;
    fill<<<1, 1, 0, s.first>>>(pinned, 7);
    hipStreamWriteValue32(s.first, pinned + 1, 1, 0);
    while (!((volatile int *)pinned)[1]) {}
    bool right = pinned[0] == 7;
    hipHostFree(pinned);
    return right;
}

CASE(signals_too_early) {
    Streams s;
    hipStreamWriteValue64(s.first, s.signal, 1, 0);
    fill<<<1, 1, 0, s.first>>>(s.data.p, 7);
    hipStreamWaitValue64(s.second, s.signal, 1, hipStreamWaitValueEq);
    pass_on<<<1, 1, 0, s.second>>>(s.data.p, s.data.p + 1); // <- signals_too_early: missing-sync
    return true;
}

CASE(never_written) {
    Streams s;
    hipStreamWaitValue64(s.first, s.signal, 1, hipStreamWaitValueEq); // <- never_written: hang
    hipStreamWriteValue64(s.first, s.signal, 1, 0);
    return !hipStreamSynchronize(s.first);
}
