// narrow_misses CASE BLOCK: a launch that shares a buffer in a harmless way, but for one access of
// that block. BLOCK -1 leaves the access out. With no argument, it lists the cases.
#include <hip/hip_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

enum { THREADS = 256, BLOCKS = 96, LONG_ROWS = 17000, CELLS = LONG_ROWS * THREADS };

// It makes the launch worth several cores.
__device__ void dawdle(int *other) {
    unsigned value = threadIdx.x;
    for (int i = 0; i < 300; i++)
        value = value * value + i;
    other[THREADS + blockIdx.x * THREADS + threadIdx.x] = value;
}

__global__ void writes_what_all_read(int *cells, int *other, int wrong) {
    int *own = cells + blockIdx.x * THREADS;
    own[threadIdx.x] += 1;
    __syncthreads();
    if (threadIdx.x >= 64)
        return;
    other[blockIdx.x * 64 + threadIdx.x] = own[0];
    if (blockIdx.x == wrong && threadIdx.x == 0)
        own[0] = 7;
}

__global__ void stores_another_constant(int *cells, int *other, int wrong) {
    dawdle(other);
    if (blockIdx.x == 0 || blockIdx.x == wrong)
        cells[threadIdx.x / 2] = 1 + (blockIdx.x > 0);
}

__global__ void stores_another_width(int *cells, int *, int wrong) {
    ((char *)cells)[threadIdx.x / 2] = 1;
    if (blockIdx.x == wrong && threadIdx.x == 0)
        cells[5] = 1;
}

__global__ void stores_to_two_buffers(int *cells, int *other, int wrong) {
    if (blockIdx.x == wrong && threadIdx.x < 2)
        *(threadIdx.x ? other : cells + wrong + 1) = 2;
    cells[blockIdx.x] = 1;
}

__global__ void two_lanes_collide(int *cells, int *, int wrong) {
    const int lane = threadIdx.x - (blockIdx.x == wrong && threadIdx.x == 41);
    if (threadIdx.x != 3)
        cells[3 * (blockIdx.x * THREADS + lane)] = threadIdx.x;
}

// Thread 10's vector lies across a multiple of 256 bytes.
__global__ void meets_the_end_of_a_vector(int *cells, int *other, int wrong) {
    struct Vector {
        int x, y, z, w;
    };
    const int i = blockIdx.x * THREADS + threadIdx.x;
    *(Vector *)(cells + 6 * i + 2) = {i, i + 1, i + 2, i + 3};
    if (blockIdx.x == wrong && threadIdx.x == 0)
        *other = cells[6 * 10 + 5];
}

// One block touches more cells than a worker keeps owners for.
__global__ void returns_after_long(int *cells, int *other, int wrong) {
    for (int row = 0; blockIdx.x == 0 && row < LONG_ROWS; row++)
        cells[row * THREADS + threadIdx.x] += 1;
    if (blockIdx.x == 0 && threadIdx.x == THREADS - 1)
        *other = cells[wrong < 0 ? threadIdx.x : 0];
}

int main(int argc, char **argv) {
#define CASE(kernel) \
    { #kernel, kernel }
    const struct {
        const char *name;
        void (*kernel)(int *, int *, int);
    } cases[] = {CASE(writes_what_all_read), CASE(stores_another_constant),
                 CASE(stores_another_width), CASE(stores_to_two_buffers),
                 CASE(two_lanes_collide),    CASE(meets_the_end_of_a_vector),
                 CASE(returns_after_long)};
    for (const auto &each : cases) {
        if (argc == 1)
            puts(each.name);
        if (argc == 1 || strcmp(argv[1], each.name) != 0)
            continue;
        int *cells, *other;
        (void)hipMalloc(&cells, CELLS * sizeof *cells);
        (void)hipMalloc(&other, (BLOCKS + 1) * THREADS * sizeof *other);
        (void)hipMemset(cells, 0, CELLS * sizeof *cells);
        each.kernel<<<BLOCKS, THREADS>>>(cells, other, atoi(argv[2]));
        (void)hipFree(cells);
        (void)hipFree(other);
    }
}
