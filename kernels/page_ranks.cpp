// Ranks the pages of a web by the links between them.
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <hip/hip_runtime.h>
#include <utility>

#define CHECK(call)                                                                 \
    do {                                                                            \
        hipError_t status_ = (call);                                                \
        if (status_ != hipSuccess) {                                                \
            fprintf(stderr, "line %d: %s\n", __LINE__, hipGetErrorString(status_)); \
            exit(1);                                                                \
        }                                                                           \
    } while (0)

// Allocates `count` values on the device, and copies `from` there if it is given.
template <typename T> T *on_device(size_t count, const void *from = nullptr) {
    T *buffer;
    CHECK(hipMalloc(&buffer, count * sizeof(T)));
    if (from)
        CHECK(hipMemcpy(buffer, from, count * sizeof(T), hipMemcpyHostToDevice));
    return buffer;
}

constexpr int BLOCK = 256;
constexpr double FOLLOW = 0.85; // the chance that a reader follows a link

struct Totals {
    double stranded; // the rank of the pages that have no links out
    double change;   // how far the ranks moved in this round
};

// Gives every thread of the block the sum of all their values.
__device__ double block_sum(double value) {
    __shared__ double of_wave[BLOCK / 32];
    for (int distance = warpSize / 2; distance > 0; distance /= 2)
        value += __shfl_xor(value, distance);
    if (threadIdx.x % warpSize == 0)
        of_wave[threadIdx.x / warpSize] = value;
    __syncthreads();
    double sum = 0;
    for (int wave = 0; wave < BLOCK / warpSize; wave++)
        sum += of_wave[wave];
    __syncthreads(); // all have read it, so the next call may write
    return sum;
}

// Stores the block's totals in its own place.
__device__ void hand_on(double stranded, double change, Totals *parts) {
    stranded = block_sum(stranded);
    change = block_sum(change);
    if (threadIdx.x == 0)
        parts[blockIdx.x] = Totals{stranded, change};
}

// All pages start equal.
__global__ void begin(const int *links_out, double *ranks, Totals *parts, int n) {
    int page = blockIdx.x * BLOCK + threadIdx.x;
    if (page < n)
        ranks[page] = 1.0 / n;
    hand_on(page < n && links_out[page] == 0 ? 1.0 / n : 0, 0, parts);
}

// One round: each page collects from the pages that link to it.
__global__ void collect(const int *first_link, const int *sources, const int *links_out,
                        const double *now, const Totals *totals, double *next, Totals *parts,
                        int n) {
    int page = blockIdx.x * BLOCK + threadIdx.x;
    double stranded = 0, change = 0;
    if (page < n) {
        double received = totals->stranded / n;
        for (int k = first_link[page]; k < first_link[page + 1]; k++)
            received += now[sources[k]] / links_out[sources[k]];
        double rank = (1 - FOLLOW) / n + FOLLOW * received;
        next[page] = rank;
        stranded = links_out[page] == 0 ? rank : 0;
        change = fabs(rank - now[page]);
    }
    hand_on(stranded, change, parts);
}

// One block adds up what the blocks of the last launch handed on.
__global__ void add_parts(const Totals *parts, int count, Totals *totals) {
    double stranded = 0, change = 0;
    for (int k = threadIdx.x; k < count; k += BLOCK) {
        stranded += parts[k].stranded;
        change += parts[k].change;
    }
    hand_on(stranded, change, totals);
}

// Returns how far the ranks moved in the last round.
double page_ranks(const int *first_link, const int *sources, const int *links_out, double *ranks,
                  int n, int rounds) {
    int blocks = (n + BLOCK - 1) / BLOCK;
    int *d_first = on_device<int>(n + 1, first_link), *d_out = on_device<int>(n, links_out);
    int *d_sources = on_device<int>(first_link[n], sources);
    double *d_now = on_device<double>(n), *d_next = on_device<double>(n);
    Totals *d_parts = on_device<Totals>(blocks), *d_totals = on_device<Totals>(1);

    begin<<<blocks, BLOCK>>>(d_out, d_now, d_parts, n);
    add_parts<<<1, BLOCK>>>(d_parts, blocks, d_totals);
    for (int round = 0; round < rounds; round++) {
        collect<<<blocks, BLOCK>>>(d_first, d_sources, d_out, d_now, d_totals, d_next, d_parts, n);
        add_parts<<<1, BLOCK>>>(d_parts, blocks, d_totals);
        CHECK(hipGetLastError());
        std::swap(d_now, d_next);
    }

    Totals totals;
    CHECK(hipMemcpy(&totals, d_totals, sizeof totals, hipMemcpyDeviceToHost));
    CHECK(hipMemcpy(ranks, d_now, n * sizeof(double), hipMemcpyDeviceToHost));
    void *buffers[] = {d_first, d_out, d_sources, d_now, d_next, d_parts, d_totals};
    for (void *buffer : buffers)
        CHECK(hipFree(buffer));
    return totals.change;
}
