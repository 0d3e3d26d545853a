// Ordinary kernels whose addresses follow from their data, or whose threads work together.
#include "frame.h"

enum { ROW_ENTRIES = 16, BINS = 256, STREAMS = 8 };

#ifndef SERIAL
__global__ void gather_kernel(const int *from, const float *x, float *y, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] = x[from[i]];
}

__global__ void scatter_kernel(const int *to, const float *x, float *y, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[to[i]] = x[i];
}

__global__ void sparse_kernel(const int *starts, const int *columns, const double *values,
                              const double *x, double *y, int n) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= n)
        return;
    double total = 0;
    for (int k = starts[row]; k < starts[row + 1]; k++)
        total += values[k] * x[columns[k]];
    y[row] = total;
}

__global__ void search_kernel(const int *sorted, const int *keys, int *places, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, key = keys[i], low = 0, high = n;
    while (low < high) {
        int middle = (low + high) / 2;
        if (sorted[middle] < key)
            low = middle + 1;
        else
            high = middle;
    }
    places[i] = low;
}

__global__ void bitonic_kernel(int *x, int distance, int length) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, other = i ^ distance;
    if (other > i && (x[i] > x[other]) == !(i & length)) {
        int kept = x[i];
        x[i] = x[other];
        x[other] = kept;
    }
}

__global__ void histogram_kernel(const unsigned *x, unsigned *bins, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        atomicAdd(&bins[x[i] % BINS], 1u);
}

__global__ void printing_kernel(const unsigned *x, unsigned *bins, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i == 0)
        printf("%d numbers, from %u on\n", n, x[0]);
    if (i < n)
        atomicAdd(&bins[x[i] % BINS], 1u);
}

__global__ void shared_histogram_kernel(const unsigned *x, unsigned *bins, int n) {
    __shared__ unsigned own[BINS];
    own[threadIdx.x] = 0;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        atomicAdd(&own[x[i] % BINS], 1u);
    __syncthreads();
    atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}

__global__ void float_sum_kernel(const float *x, float *total, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        atomicAdd(total, x[i]);
}

__global__ void select_kernel(const int *x, int *chosen, int *count, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && x[i] == 3)
        chosen[atomicAdd(count, 1)] = x[i];
}

__global__ void dot_kernel(const int *x, const int *y, int *total, int n) {
    int own = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        own += x[i] * y[i];
    for (int distance = warpSize / 2; distance > 0; distance /= 2)
        own += __shfl_down(own, distance);
    if (threadIdx.x % warpSize == 0)
        atomicAdd(total, own);
}

// The last block to finish adds up the sums of all.
__global__ void last_block_kernel(const int *x, int *sums, unsigned *finished, int *total, int n) {
    __shared__ int own[BLOCK];
    __shared__ bool is_last;
    int t = threadIdx.x, sum = 0;
    for (int i = blockIdx.x * BLOCK + t; i < n; i += gridDim.x * BLOCK)
        sum += x[i];
    own[t] = sum;
    for (int half = BLOCK / 2; half > 0; half /= 2) {
        __syncthreads();
        if (t < half)
            own[t] += own[t + half];
    }
    if (t == 0) {
        sums[blockIdx.x] = own[0];
        __threadfence();
        is_last = atomicAdd(finished, 1u) == gridDim.x - 1;
    }
    __syncthreads();
    if (is_last && t == 0) {
        __threadfence();
        for (unsigned block = 0; block < gridDim.x; block++)
            *total += sums[block];
    }
}

__global__ void root_kernel(float *x) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    x[i] = sqrtf(x[i] + 1);
}
#endif

static unsigned small(unsigned i) {
    return scramble(i) % 4;
}

static void gather(int n) {
    Array<int> from(n, [n](unsigned i) { return shuffled(i, n); });
    Array<float> x(n, small), y(n);
    measure(y, [&] {
        LAUNCH(gather_kernel, n / BLOCK, BLOCK, from.get(), x.get(), y.get(), n);
        ON_HOST(for (int i = 0; i < n; i++) y[i] = x[from[i]]);
    });
}

static void scatter(int n) {
    Array<int> to(n, [n](unsigned i) { return shuffled(i, n); });
    Array<float> x(n, small), y(n);
    measure(y, [&] {
        LAUNCH(scatter_kernel, n / BLOCK, BLOCK, to.get(), x.get(), y.get(), n);
        ON_HOST(for (int i = 0; i < n; i++) y[to[i]] = x[i]);
    });
}

static void sparse(int n) {
    Array<int> starts(n + 1, [](unsigned i) { return i * ROW_ENTRIES + scramble(i) % 8; });
    int entries = (n + 1) * ROW_ENTRIES;
    Array<int> columns(entries, [n](unsigned i) { return scramble(i) % n; });
    Array<double> values(entries, small), x(n, small), y(n);
    measure(y, [&] {
        LAUNCH(sparse_kernel, n / BLOCK, BLOCK, starts.get(), columns.get(), values.get(), x.get(),
               y.get(), n);
#ifdef SERIAL
        for (int row = 0; row < n; row++) {
            double total = 0;
            for (int k = starts[row]; k < starts[row + 1]; k++)
                total += values[k] * x[columns[k]];
            y[row] = total;
        }
#endif
    });
}

static void search(int n) {
    Array<int> sorted(n, [](unsigned i) { return 3 * i; }), places(n);
    Array<int> keys(n, [n](unsigned i) { return scramble(i) % (3 * n); });
    measure(places, [&] {
        LAUNCH(search_kernel, n / BLOCK, BLOCK, sorted.get(), keys.get(), places.get(), n);
#ifdef SERIAL
        for (int i = 0; i < n; i++)
            places[i] = (int)(std::lower_bound(&sorted[0], &sorted[n], keys[i]) - &sorted[0]);
#endif
    });
}

static void bitonic(int n) {
    Array<int> x(n, [](unsigned i) { return scramble(i) >> 8; });
    measure(x, [&] {
        for (int length = 2; length <= n; length *= 2)
            for (int distance = length / 2; distance > 0; distance /= 2) {
                LAUNCH(bitonic_kernel, n / BLOCK, BLOCK, x.get(), distance, length);
#ifdef SERIAL
                for (int i = 0; i < n; i++)
                    if ((i ^ distance) > i && (x[i] > x[i ^ distance]) == !(i & length))
                        std::swap(x[i], x[i ^ distance]);
#endif
            }
    });
}

static void histogram(int n) {
    Array<unsigned> x(n, scramble), bins(BINS);
    measure(bins, [&] {
        LAUNCH(histogram_kernel, n / BLOCK, BLOCK, x.get(), bins.get(), n);
        ON_HOST(for (int i = 0; i < n; i++) bins[x[i] % BINS]++);
    });
}

// The same, with the line that a learner adds to see what is going on.
static void printing(int n) {
    Array<unsigned> x(n, scramble), bins(BINS);
    measure(bins, [&] {
        LAUNCH(printing_kernel, n / BLOCK, BLOCK, x.get(), bins.get(), n);
        ON_HOST(for (int i = 0; i < n; i++) bins[x[i] % BINS]++);
    });
}

static void shared_histogram(int n) {
    Array<unsigned> x(n, scramble), bins(BINS);
    measure(bins, [&] {
        LAUNCH(shared_histogram_kernel, 256, BLOCK, x.get(), bins.get(), n);
        ON_HOST(for (int i = 0; i < n; i++) bins[x[i] % BINS]++);
    });
}

static void float_sum(int n) {
    Array<float> x(n, small), total(1);
    measure(total, [&] {
        LAUNCH(float_sum_kernel, n / BLOCK, BLOCK, x.get(), total.get(), n);
        ON_HOST(for (int i = 0; i < n; i++) total[0] += x[i]);
    });
}

static void select_some(int n) {
    Array<int> x(n, small), chosen(n), count(1);
    measure(chosen, [&] {
        LAUNCH(select_kernel, n / BLOCK, BLOCK, x.get(), chosen.get(), count.get(), n);
        ON_HOST(for (int i = 0; i < n; i++) if (x[i] == 3) chosen[count[0]++] = x[i]);
    });
}

static void dot(int n) {
    Array<int> x(n, small), y(n, small), total(1);
    measure(total, [&] {
        LAUNCH(dot_kernel, 256, BLOCK, x.get(), y.get(), total.get(), n);
        ON_HOST(for (int i = 0; i < n; i++) total[0] += x[i] * y[i]);
    });
}

static void last_block(int n) {
    enum { BLOCKS = 256 };
    Array<int> x(n, small), sums(BLOCKS), total(1);
    Array<unsigned> finished(1);
    measure(total, [&] {
        LAUNCH(last_block_kernel, BLOCKS, BLOCK, x.get(), sums.get(), finished.get(), total.get(),
               n);
        ON_HOST(for (int i = 0; i < n; i++) total[0] += x[i]);
    });
}

static void streams(int n) {
    Array<float> x(n, small);
#ifndef SERIAL
    hipStream_t queues[STREAMS];
    for (hipStream_t &queue : queues)
        if (hipStreamCreate(&queue) != hipSuccess)
            abort();
#endif
    measure(x, [&] {
#ifndef SERIAL
        for (int part = 0; part < STREAMS; part++)
            hipLaunchKernelGGL(root_kernel, dim3(n / STREAMS / BLOCK), dim3(BLOCK), 0, queues[part],
                               x.get() + part * (n / STREAMS));
#endif
        ON_HOST(for (int i = 0; i < n; i++) x[i] = sqrtf(x[i] + 1));
    });
#ifndef SERIAL
    for (hipStream_t queue : queues)
        (void)hipStreamDestroy(queue);
#endif
}

int main(int argc, char **argv) {
    return choose(argc, argv,
                  {{"gather", gather, 1 << 22},
                   {"scatter", scatter, 1 << 22},
                   {"sparse", sparse, 1 << 17},
                   {"search", search, 1 << 18},
                   {"bitonic", bitonic, 1 << 16},
                   {"histogram", histogram, 1 << 22},
                   {"printing", printing, 1 << 22},
                   {"shared_histogram", shared_histogram, 1 << 22},
                   {"float_sum", float_sum, 1 << 22},
                   {"select", select_some, 1 << 22},
                   {"dot", dot, 1 << 22},
                   {"last_block", last_block, 1 << 22},
                   {"streams", streams, 1 << 22}});
}
