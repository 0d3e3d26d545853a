// Long and wide programs, where the simulator works in other ways than for small ones.
#include "frame.h"

enum { N = 1 << 18, BLOCK = 256, STREAMS = 100 };
#define I (blockIdx.x * BLOCK + threadIdx.x)

__global__ void sum(const int *x, int *total, int mask) {
    int own = 0;
    for (int i = 0; i < N; i = (i + 1) & mask) own += x[i]; // <- sum
    *total = own;
}

static bool sums_with(int mask) {
    Buffer<int> x(N, one), total(1, zero);
    sum<<<1, 1>>>(x.p, total.p, mask);
    return total[0] == N;
}

CASE(serial_sum) { return sums_with(-1); }
CASE(round_and_round) { return sums_with(N / 2 - 1); }

// Each output depends on the order of the atomics, and each thread has other work to do.
__global__ void take_tickets(const int *x, int *next, int *order, float *total, int *last) {
    int value = 0;
    for (int i = 0; i < 8; i++) value += x[(I + i * 999) % N];
    if (I % 5 == 0) order[atomicAdd(next, 1)] = I;
    if (I % 3 == 0) atomicAdd(total + I % 2, 1.0f / (1 + value % 1000));
    atomicExch(last + I % 7, value);
}

CASE(ordered_atomics) {
    Buffer<int> x(N, counting), next(1, zero), order(N, zero), last(7, zero);
    Buffer<float> total(2, zero);
    take_tickets<<<N / BLOCK, BLOCK>>>(x.p, next.p, order.p, total.p, last.p);
    unsigned digest = 0;
    for (int i = 0; i < N / 5; i += 97) digest = digest * 31 + order[i];
    printf("%x %a %a %d\n", digest, total[0], total[1], last[3]);
    return next[0] == (N + 4) / 5;
}

__global__ void count(const int *x, int *bins, int *copy, int peeker) {
    atomicAdd(bins + x[I] % 100, 1);
    if (I == peeker) *copy = bins[7]; // <- count
}

static bool counts_with(int peeker) {
    Buffer<int> x(N, counting), bins(100, zero), copy(1, zero);
    count<<<N / BLOCK, BLOCK>>>(x.p, bins.p, copy.p, peeker);
    return bins[7] == (N + 92) / 100 && bins[99] == N / 100;
}

CASE(histogram) { return counts_with(-1); }
CASE(histogram_read_early) { return counts_with(N - 1000); }

// The launch starts again for the sake of that one byte, and must find x unwritten again.
__global__ void grow(int *x, int *y, int last) {
    y[I] = x[I] + 1; // <- grow
    x[I] = 5;
    if (I == last) ((char *)y)[last * 4 + 1] = 6;
}

CASE(fresh_buffer_and_late_byte) {
    Buffer<int> x(2 * N), y(2 * N);
    grow<<<2 * N / BLOCK, BLOCK>>>(x.p, y.p, 2 * N - 1);
    return x[1] == 5;
}

__global__ void add_one(int *x) { x[threadIdx.x] += 1; } // <- add_one

static bool uses_streams(bool waits) {
    Buffer<int> x(STREAMS * BLOCK, zero);
    hipStream_t streams[STREAMS];
    for (int i = 0; i < STREAMS; i++) {
        hipStreamCreate(streams + i);
        add_one<<<1, BLOCK, 0, streams[i]>>>(x.p + i * BLOCK);
    }
    hipEvent_t done;
    hipEventCreate(&done);
    hipEventRecord(done, streams[waits ? 41 : 42]);
    hipStreamWaitEvent(streams[77], done, 0);
    add_one<<<1, 1, 0, streams[77]>>>(x.p + 42 * BLOCK - 1);
    hipDeviceSynchronize();
    for (hipStream_t stream : streams) hipStreamDestroy(stream);
    hipEventDestroy(done);
    return x[42 * BLOCK - 1] == 2;
}

CASE(streams) { return uses_streams(true); }
CASE(streams_wrong_event) { return uses_streams(false); }

// Every addition must come in the order of its thread, whichever way it is carried out.
template <class T> __global__ void add_up(const T *x, T *sums, T *seen, int bins, int watcher) {
    for (int i = I; i < 2 * N; i += N) {
        if (blockIdx.x == watcher) seen[threadIdx.x] = atomicAdd(sums + bins, x[i]);
        else atomicAdd(sums + bins, x[i]); // <- add up
        atomicAdd(sums + i % bins, -x[i]);
    }
}

template <class T> static bool adds_up(int bins, int watcher) {
    auto value = [](size_t i) { return 1 / T(1 + i % 1000); };
    Buffer<T> x(2 * N, value), sums(bins + 1, zero), seen(BLOCK, zero);
    add_up<<<N / BLOCK, BLOCK>>>(x.p, sums.p, seen.p, bins, watcher);
    std::vector<T> wanted(bins + 1);
    T last_seen = 0;
    for (int wave = 0; wave < N; wave += 64)
        for (int i : {wave, wave + N})
            for (int end = i + 64; i < end; i++) {
                if (wave / BLOCK == watcher) last_seen = wanted[bins];
                wanted[bins] += value(i);
                wanted[i % bins] -= value(i);
            }
    return sums[bins] == wanted[bins] && sums[0] == wanted[0] && seen[BLOCK - 1] == last_seen;
}

CASE(float_sums) {
    for (int watcher : {-1, 0, N / BLOCK - 3})
        if (!adds_up<float>(1, watcher) || !adds_up<float>(37, watcher) || !adds_up<double>(5, watcher))
            return false;
    return true;
}

// No addend is large by itself.
CASE(float_sum_overflows) {
    Buffer<float> x(2 * N, [](size_t i) { return i > N / 2 && i < N ? 1e34f : 1; }), sums(2, zero);
    add_up<<<N / BLOCK, BLOCK>>>(x.p, sums.p, x.p, 1, -1);
    return sums[1] > 0;
}

// Blocks sum their parts side by side, and then hand them on. One late block may make a mistake.
enum Slip { NO_SLIP, NO_RELEASE, NO_BARRIER, EARLY_READ };
enum { PARTS = 64, SLIPPER = 50 };

__device__ int sum_part(const int *x, Slip slip) {
    __shared__ int own[BLOCK];
    int sum = 0;
    for (int i = I; i < 4 * N; i += PARTS * BLOCK) sum += x[i];
    own[threadIdx.x] = sum;
    for (int half = BLOCK / 2; half > 0; half /= 2) {
        if (slip != NO_BARRIER || blockIdx.x != SLIPPER) __syncthreads();
        if (threadIdx.x < half) ((volatile int *)own)[threadIdx.x] += own[threadIdx.x + half];
    }
    return threadIdx.x ? 0 : own[0];
}

__global__ void last_adds_all(const int *x, int *parts, int *count, int *total, Slip slip) {
    int early = slip == EARLY_READ && blockIdx.x == SLIPPER ? parts[SLIPPER - 1] : 0;
    int sum = sum_part(x, slip);
    if (threadIdx.x) return;
    parts[blockIdx.x] = sum + early;
    if (slip != NO_RELEASE || blockIdx.x != SLIPPER) __threadfence();
    if (atomicAdd(count, 1) != PARTS - 1) return;
    __threadfence();
    for (int part = 0; part < PARTS; part++) *total += parts[part];
}

__global__ void each_adds_under_lock(const int *x, int *, int *lock, int *total, Slip slip) {
    int early = slip == EARLY_READ && blockIdx.x == SLIPPER ? *total : 0;
    int sum = sum_part(x, slip);
    if (threadIdx.x) return;
    while (atomicCAS(lock, 0, 1)) continue;
    __threadfence();
    *total += sum + early;
    if (slip != NO_RELEASE || blockIdx.x != SLIPPER) __threadfence();
    atomicExch(lock, 0);
}

static bool hands_on(Slip slip) {
    bool is_right = true;
    for (auto kernel : {last_adds_all, each_adds_under_lock}) {
        Buffer<int> x(4 * N, one), parts(PARTS, zero), cell(1, zero), total(1, zero);
        kernel<<<PARTS, BLOCK>>>(x.p, parts.p, cell.p, total.p, slip);
        printf("%d\n", total[0]);
        is_right &= slip || total[0] == 4 * N;
    }
    return is_right;
}

CASE(hand_on) { return hands_on(NO_SLIP); }
CASE(hand_on_without_release) { return hands_on(NO_RELEASE); }
CASE(hand_on_without_barrier) { return hands_on(NO_BARRIER); }
CASE(hand_on_and_read_early) { return hands_on(EARLY_READ); }
