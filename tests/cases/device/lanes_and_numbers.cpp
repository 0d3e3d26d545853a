// Code that assumes 32 lanes, and NaNs that reach the host. A comment with an arrow, the case and a
// kind marks the line of its warning. The cases whose names begin with "right_" must get none.
#include "frame.h"
#include <cmath>
#define T threadIdx.x
#define RUN(kernel, type, blocks, threads) \
    CASE(kernel) { \
        Buffer<type> x(blocks * threads, counting), y(blocks * threads, zero); \
        kernel<<<blocks, threads>>>(x.p, y.p); \
        std::vector<type> host(y.n); \
        return hipMemcpy(host.data(), y.p, y.n * sizeof(type), hipMemcpyDeviceToHost) == hipSuccess; \
    }

__global__ void ballot_in_unsigned(int *x, int *y) {
    unsigned votes = __ballot(x[T] & 1); // <- ballot_in_unsigned: wave-size
    y[T] = votes;
}
RUN(ballot_in_unsigned, int, 1, 64)

__global__ void ballot_in_popc(int *x, int *y) {
    y[T] = __popc(__ballot(x[T] > 40)); // <- ballot_in_popc: wave-size
}
RUN(ballot_in_popc, int, 1, 64)

__global__ void ballot_masked(int *x, int *y) {
    y[T] = __popcll(__ballot(x[T] > 9) & 0xffffffff); // <- ballot_masked: wave-size
}
RUN(ballot_masked, int, 1, 64)

__global__ void ballot_of_all(int *x, int *y) {
    y[T] = __ballot(x[T] >= 0) == 0xffffffff; // <- ballot_of_all: wave-size
}
RUN(ballot_of_all, int, 1, 64)

__device__ int votes_of(bool yes) {
    return __ballot(yes); // <- ballot_returned: wave-size
}
__global__ void ballot_returned(int *x, int *y) { y[T] = votes_of(x[T] % 3); }
RUN(ballot_returned, int, 2, 128)

__global__ void right_ballots(int *x, int *y) {
    unsigned long long votes = __ballot(x[T] & 1);
    unsigned low = votes, high = votes >> 32, own = __ballot(x[T] & 2) >> (T & 32);
    y[T] = __popc(low) + __popc(high) + __popc(own) + __popcll(__ballot(x[T] & 4));
    if (__ballot(x[T] == 50)) y[T] += __ffsll((long long)__ballot(x[T] == 50));
    if (T < 32) y[T] += __popc(__ballot(1));
    y[T] += __any(x[T] > 60) + __all(x[T] >= 0);
}
RUN(right_ballots, int, 1, 64)

__global__ void ladder_to_lane_0(double *x, double *y) {
    double v = x[T];
    for (int d = 16; d > 0; d /= 2) v += __shfl_down(v, d); // <- ladder_to_lane_0: wave-size
    if (T % 64 == 0) y[T / 64] = v;
}
RUN(ladder_to_lane_0, double, 1, 128)

__global__ void butterfly_maximum(float *x, float *y) {
    __shared__ float best[2];
    float v = x[T];
    for (int d = 1; d < 32; d *= 2) v = fmaxf(v, __shfl_xor(v, d)); // <- butterfly_maximum: wave-size
    if (T % warpSize == 0) best[T / warpSize] = v;
    __syncthreads();
    y[T] = fmaxf(best[0], best[1]);
}
RUN(butterfly_maximum, float, 1, 128)

__global__ void ladder_then_broadcast(int *x, int *y) {
    int v = x[T];
    for (int d = 16; d > 0; d /= 2) v += __shfl_down(v, d); // <- ladder_then_broadcast: wave-size
    y[T] = __shfl(v, 0);
}
RUN(ladder_then_broadcast, int, 1, 64)

__global__ void short_scan(int *x, int *y) {
    int v = x[T];
    for (unsigned d = 1; d < 32; d *= 2) {
        int before = __shfl_up(v, d); // <- short_scan: wave-size
        if (T % warpSize >= d) v += before;
    }
    y[T] = v;
}
RUN(short_scan, int, 1, 64)

__device__ int sum_from(int first, int v) {
    for (int d = first; d > 0; d /= 2) v += __shfl_down(v, d);
    return v;
}

__global__ void right_groups_of_32(int *x, int *y) {
    __shared__ int sums[8];
    int v = sum_from(16, x[T]);
    if (T % 32 == 0) sums[T / 32] = v;
    __syncthreads();
    if (T >= 64) return;
    v = sum_from(16, T < 8 ? sums[T] : 0);
    if (T == 0) y[0] = v;
}
RUN(right_groups_of_32, int, 1, 256)

__global__ void right_ladders(int *x, int *y) {
    int whole = sum_from(32, x[T]);
    if (T == 0) y[0] = whole;
    int late = x[T];
    for (int d = 1; d < 64; d *= 2) late += __shfl_xor(late, d);
    if (T == 0) y[1] = late;
    int halves = sum_from(16, x[T]);
    halves += __shfl(halves, 32);
    if (T == 0) y[2] = halves;
    int most = x[T % 4];
    for (int d = 16; d > 0; d /= 2) most = max(most, __shfl_down(most, d));
    if (T == 0) y[3] = most;
}
RUN(right_ladders, int, 1, 64)

__global__ void right_ladder_up_and_down(int *x, int *y) {
    int most = x[T], sum = x[T];
    for (int d = 1; d < 64; d *= 2) most = max(most, __shfl_xor(most, d));
    for (int d = 32; d > 0; d /= 2) sum += __shfl_xor(sum, d);
    if (T == 0) y[0] = most + sum;
}
RUN(right_ladder_up_and_down, int, 1, 64)

__global__ void right_scans_of_32(int *x, int *y) {
    int v = x[T], w = x[T];
    for (unsigned d = 1; d < 32; d *= 2) {
        int before = __shfl_up(v, d);
        if (T % 32 >= d) v += before;
    }
    for (int d = 16; d > 0; d /= 2) w += __shfl_xor(w, d, 32);
    y[T] = v + __shfl(w, 0, 32);
}
RUN(right_scans_of_32, int, 1, 64)

__global__ void exponential(float *x, float *y) {
    __shared__ float e[128];
    e[T] = expf(x[T]); // <- exponential: not-a-number
    __syncthreads();
    float total = 0;
    for (int i = 0; i < 128; i++) total += e[i];
    y[T] = e[T] / total;
}
RUN(exponential, float, 1, 128)

__global__ void empty_mean(double *x, double *y) {
    double mean = x[T] / x[T]; // <- empty_mean: not-a-number
    double harmless = (x[T] - x[T]) / 2;
    y[T] = 2 * mean + harmless;
}
RUN(empty_mean, double, 1, 64)

__global__ void logarithm(double *x, double *y) {
    double surprise = log(x[T]); // <- logarithm: not-a-number
    y[T] = x[T] * surprise;
}
RUN(logarithm, double, 1, 64)

__global__ void negative_root(float *x, float *y) {
    float spread = sqrtf(5000 - x[blockIdx.x * 64 + T]); // <- negative_root: not-a-number
    y[blockIdx.x * 64 + T] = spread;
}
RUN(negative_root, float, 400, 64)

__global__ void inverse(float *x, float *y) {
    y[T] = 1 / x[T]; // <- two_launches: not-a-number
}
__global__ void add_up(float *y, float *total) { atomicAdd(total, 2 * y[T]); }
CASE(two_launches) {
    Buffer<float> x(64, counting), y(64), total(1, zero);
    inverse<<<1, 64>>>(x.p, y.p);
    add_up<<<1, 64>>>(y.p, total.p);
    return std::isinf(total[0]);
}

__global__ void cube(float *y) {
    float big = 1e15f * T;
    y[T] = big * big * big; // <- managed_result: not-a-number
}
CASE(managed_result) {
    float *y;
    hipMallocManaged(&y, 64 * sizeof *y);
    cube<<<1, 64>>>(y);
    hipDeviceSynchronize();
    bool overflowed = std::isinf(y[1]);
    hipFree(y);
    return overflowed;
}

__global__ void right_infinities(float *x, float *y) {
    float sigmoid = 1 / (1 + expf(3 * x[T])), masked = expf(x[T] - INFINITY);
    float unused = 1 / x[T];
    y[T] = sigmoid + masked + (T ? unused : 0);
}
RUN(right_infinities, float, 1, 64)

__global__ void right_unreachable(float *x, float *y) {
    float distance = T % 2 ? INFINITY : x[T];
    y[T] = fminf(distance + 1, INFINITY) + sqrtf(x[T]) / 3;
}
RUN(right_unreachable, float, 1, 64)

__global__ void right_negative_integers(int *x, int *y) { y[T] = 1.0f / x[T] > 2 ? -1 : -2; }
RUN(right_negative_integers, int, 1, 64)

__global__ void clean_up(float *y) { y[T] = isfinite(y[T]) ? y[T] : 0; }
CASE(right_mended_on_the_device) {
    Buffer<float> x(64, counting), y(64);
    inverse<<<1, 64>>>(x.p, y.p);
    clean_up<<<1, 64>>>(y.p);
    return y[0] == 0;
}
