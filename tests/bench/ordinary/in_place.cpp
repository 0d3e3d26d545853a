// Ordinary kernels that touch an element of global memory more than once.
#include "frame.h"

enum { ROW = 16, SWEEPS = 8 };

// Nothing ever writes the padding after `is_alive`.
struct Particle {
    float place, speed, age;
    char is_alive;
    double mass;
};

#ifdef SERIAL
#define BOTH static inline
#else
#define BOTH __device__ static inline
#endif

BOTH void create(Particle *particle, int i) {
    particle->place = (float)(i % 100);
    particle->speed = 1;
    particle->age = 0;
    particle->is_alive = (char)(i % 2);
    particle->mass = 2;
}

BOTH Particle moved(Particle particle) {
    if (particle.is_alive)
        particle.place += (float)(particle.speed * particle.mass);
    particle.age += 1;
    return particle;
}

BOTH void sort_row(int *row) {
    for (int next = 1; next < ROW; next++) {
        int value = row[next], at = next;
        for (; at > 0 && row[at - 1] > value; at--)
            row[at] = row[at - 1];
        row[at] = value;
    }
}

BOTH void relax(float *x, int row, int column, int n, int colour) {
    int i = row * n + column;
    if (row > 0 && column > 0 && row < n - 1 && column < n - 1 && (row + column) % 2 == colour)
        x[i] = 0.2f * (x[i] + x[i - 1] + x[i + 1] + x[i - n] + x[i + n]);
}

BOTH void strike_multiples(unsigned char *is_composite, int factor, int n) {
    for (int multiple = factor * factor; multiple < n; multiple += factor)
        is_composite[multiple] = 1;
}

#ifndef SERIAL
__global__ void create_kernel(Particle *particles) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    create(&particles[i], i);
}

__global__ void move_kernel(Particle *particles, float *places) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    Particle particle = moved(particles[i]);
    particles[i] = particle;
    places[i] = particle.place;
}

__global__ void sort_rows_kernel(int *x) {
    sort_row(x + (blockIdx.x * blockDim.x + threadIdx.x) * ROW);
}

__global__ void red_black_kernel(float *x, int n, int colour) {
    relax(x, blockIdx.y, blockIdx.x * blockDim.x + threadIdx.x, n, colour);
}

__global__ void flags_kernel(const int *x, int *is_seen) {
    is_seen[x[blockIdx.x * blockDim.x + threadIdx.x]] = 1;
}

__global__ void sieve_kernel(unsigned char *is_composite, int n) {
    strike_multiples(is_composite, 2 + blockIdx.x * blockDim.x + threadIdx.x, n);
}

__global__ void global_tree_kernel(float *x, float *sums) {
    float *own = x + blockIdx.x * BLOCK;
    int t = threadIdx.x;
    for (int half = BLOCK / 2; half > 0; half /= 2) {
        if (t < half)
            own[t] += own[t + half];
        __syncthreads();
    }
    if (t == 0)
        sums[blockIdx.x] = own[0];
}
#endif

static void particles(int n) {
    Array<float> places(n);
#ifdef SERIAL
    std::vector<Particle> all(n);
    for (int i = 0; i < n; i++)
        create(&all[i], i);
#else
    Particle *all;
    if (hipMalloc(&all, n * sizeof *all) != hipSuccess)
        abort();
    LAUNCH(create_kernel, n / BLOCK, BLOCK, all);
    if (hipDeviceSynchronize() != hipSuccess)
        abort();
#endif
    measure(places, [&] {
        LAUNCH(move_kernel, n / BLOCK, BLOCK, all, places.get());
        ON_HOST(for (int i = 0; i < n; i++) places[i] = (all[i] = moved(all[i])).place);
    });
    ON_DEVICE((void)hipFree(all));
}

static void sort_rows(int n) {
    Array<int> x(n * ROW, [](unsigned i) { return scramble(i) % 1000; });
    measure(x, [&] {
        LAUNCH(sort_rows_kernel, n / BLOCK, BLOCK, x.get());
        ON_HOST(for (int i = 0; i < n; i++) sort_row(&x[i * ROW]));
    });
}

static void red_black(int n) {
    Array<float> x(n * n, [](unsigned i) { return scramble(i) % 8; });
    measure(x, [&] {
        for (int sweep = 0; sweep < SWEEPS; sweep++) {
            LAUNCH(red_black_kernel, dim3(n / BLOCK, n), BLOCK, x.get(), n, sweep % 2);
#ifdef SERIAL
            for (int row = 0; row < n; row++)
                for (int column = 0; column < n; column++)
                    relax(x.get(), row, column, n, sweep % 2);
#endif
        }
    });
}

static void flags(int n) {
    Array<int> x(n, [n](unsigned i) { return scramble(i) % (n / 32); }), is_seen(n / 32);
    measure(is_seen, [&] {
        LAUNCH(flags_kernel, n / BLOCK, BLOCK, x.get(), is_seen.get());
        ON_HOST(for (int i = 0; i < n; i++) is_seen[x[i]] = 1);
    });
}

// A thread for each factor up to the root.
static void sieve(int root) {
    const int n = root * root;
    Array<unsigned char> is_composite(n);
    measure(is_composite, [&] {
        LAUNCH(sieve_kernel, root / BLOCK, BLOCK, is_composite.get(), n);
        ON_HOST(for (int i = 0; i < root; i++) strike_multiples(is_composite.get(), 2 + i, n));
    });
}

static void global_tree(int n) {
    Array<float> x(n, [](unsigned i) { return scramble(i) % 4; }), sums(n / BLOCK);
    measure(sums, [&] {
        LAUNCH(global_tree_kernel, n / BLOCK, BLOCK, x.get(), sums.get());
#ifdef SERIAL
        for (int first = 0; first < n; first += BLOCK) {
            for (int half = BLOCK / 2; half > 0; half /= 2)
                for (int i = first; i < first + half; i++)
                    x[i] += x[i + half];
            sums[first / BLOCK] = x[first];
        }
#endif
    });
}

int main(int argc, char **argv) {
    return choose(argc, argv,
                  {{"particles", particles, 1 << 20},
                   {"sort_rows", sort_rows, 1 << 15},
                   {"red_black", red_black, 1 << 10},
                   {"flags", flags, 1 << 22},
                   {"sieve", sieve, 1 << 10},
                   {"global_tree", global_tree, 1 << 22}});
}
