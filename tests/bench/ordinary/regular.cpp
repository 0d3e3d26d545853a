// Ordinary kernels whose addresses follow from the thread's index.
#include "frame.h"

enum { TILE = 16, TAPS = 9, MOST_STEPS = 200 };

#ifndef SERIAL
__global__ void saxpy_kernel(float a, const float *x, float *y, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        y[i] += a * x[i];
}

__global__ void filter_kernel(const float *x, const float *taps, float *y, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float total = 0;
    for (int k = 0; k < TAPS; k++)
        total += taps[k] * x[i + k];
    y[i] = total;
}

__global__ void stencil2_kernel(const float *x, float *y, int n) {
    int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row > 0 && row < n - 1 && column > 0 && column < n - 1) {
        int i = row * n + column;
        y[i] = 0.25f * (x[i - 1] + x[i + 1] + x[i - n] + x[i + n]);
    }
}

__global__ void stencil3_kernel(const double *x, double *y, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, j = blockIdx.y * blockDim.y + threadIdx.y;
    int k = blockIdx.z, at = (k * n + j) * n + i;
    if (i > 0 && i < n - 1 && j > 0 && j < n - 1 && k > 0 && k < n - 1)
        y[at] = x[at - 1] + x[at + 1] + x[at - n] + x[at + n] + x[at - n * n] + x[at + n * n] -
                6 * x[at];
}

__global__ void matvec_kernel(const float *a, const float *x, float *y, int n) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    float total = 0;
    for (int column = 0; column < n; column++)
        total += a[row * n + column] * x[column];
    y[row] = total;
}

__global__ void transpose_kernel(const float *x, float *y, int n) {
    int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    y[column * n + row] = x[row * n + column];
}

__global__ void matmul_kernel(const float *a, const float *b, float *c, int n) {
    int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    float total = 0;
    for (int k = 0; k < n; k++)
        total += a[row * n + k] * b[k * n + column];
    c[row * n + column] = total;
}

__global__ void nbody_kernel(const float *bodies, float *forces, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float x = bodies[3 * i], y = bodies[3 * i + 1], z = bodies[3 * i + 2], fx = 0, fy = 0, fz = 0;
    for (int j = 0; j < n; j++) {
        float dx = bodies[3 * j] - x, dy = bodies[3 * j + 1] - y, dz = bodies[3 * j + 2] - z;
        float inverse = 1 / sqrtf(dx * dx + dy * dy + dz * dz + 1);
        float pull = inverse * inverse * inverse;
        fx += dx * pull;
        fy += dy * pull;
        fz += dz * pull;
    }
    forces[3 * i] = fx;
    forces[3 * i + 1] = fy;
    forces[3 * i + 2] = fz;
}

__global__ void mandelbrot_kernel(int *steps, int n) {
    int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    float cx = 3.0f * column / n - 2, cy = 2.0f * row / n - 1, x = 0, y = 0;
    int step = 0;
    for (; step < MOST_STEPS && x * x + y * y < 4; step++) {
        float next = x * x - y * y + cx;
        y = 2 * x * y + cy;
        x = next;
    }
    steps[row * n + column] = step;
}

__global__ void grey_kernel(const unsigned char *rgb, unsigned char *grey, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        grey[i] = (77 * rgb[3 * i] + 150 * rgb[3 * i + 1] + 29 * rgb[3 * i + 2]) >> 8;
}

__global__ void scan_kernel(const int *x, int *y) {
    __shared__ int sums[BLOCK];
    int t = threadIdx.x, i = blockIdx.x * BLOCK + t;
    sums[t] = x[i];
    for (int distance = 1; distance < BLOCK; distance *= 2) {
        __syncthreads();
        int before = t >= distance ? sums[t - distance] : 0;
        __syncthreads();
        sums[t] += before;
    }
    y[i] = sums[t];
}

__global__ void one_thread_kernel(const float *x, float *y, int n) {
    float total = 0;
    for (int i = 0; i < n; i++)
        total += x[i];
    *y = total;
}
#endif

static unsigned small(unsigned i) {
    return scramble(i) % 4;
}

#define SQUARE(n) dim3((n) / TILE, (n) / TILE), dim3(TILE, TILE)
#define LAUNCH_SQUARE(kernel, n, ...) \
    ON_DEVICE(hipLaunchKernelGGL(kernel, SQUARE(n), 0, 0, __VA_ARGS__))

static void saxpy(int n) {
    Array<float> x(n, small), y(n, small);
    measure(y, [&] {
        LAUNCH(saxpy_kernel, 1024, BLOCK, 2.0f, x.get(), y.get(), n);
        ON_HOST(for (int i = 0; i < n; i++) y[i] += 2 * x[i]);
    });
}

static void filter(int n) {
    Array<float> x(n + TAPS, small), taps(TAPS, small), y(n);
    measure(y, [&] {
        LAUNCH(filter_kernel, n / BLOCK, BLOCK, x.get(), taps.get(), y.get(), n);
#ifdef SERIAL
        for (int i = 0; i < n; i++) {
            float total = 0;
            for (int k = 0; k < TAPS; k++)
                total += taps[k] * x[i + k];
            y[i] = total;
        }
#endif
    });
}

static void stencil2(int n) {
    Array<float> x(n * n, small), y(n * n);
    measure(y, [&] {
        LAUNCH_SQUARE(stencil2_kernel, n, x.get(), y.get(), n);
#ifdef SERIAL
        for (int row = 1; row < n - 1; row++)
            for (int i = row * n + 1; i < row * n + n - 1; i++)
                y[i] = 0.25f * (x[i - 1] + x[i + 1] + x[i - n] + x[i + n]);
#endif
    });
}

static void stencil3(int n) {
    Array<double> x(n * n * n, small), y(n * n * n);
    measure(y, [&] {
        LAUNCH(stencil3_kernel, dim3(n / 32, n / 8, n), dim3(32, 8), x.get(), y.get(), n);
#ifdef SERIAL
        for (int k = 1; k < n - 1; k++)
            for (int j = 1; j < n - 1; j++)
                for (int i = 1, at = (k * n + j) * n + 1; i < n - 1; i++, at++)
                    y[at] = x[at - 1] + x[at + 1] + x[at - n] + x[at + n] + x[at - n * n] +
                            x[at + n * n] - 6 * x[at];
#endif
    });
}

static void matvec(int n) {
    Array<float> a(n * n, small), x(n, small), y(n);
    measure(y, [&] {
        LAUNCH(matvec_kernel, n / BLOCK, BLOCK, a.get(), x.get(), y.get(), n);
#ifdef SERIAL
        for (int row = 0; row < n; row++) {
            float total = 0;
            for (int column = 0; column < n; column++)
                total += a[row * n + column] * x[column];
            y[row] = total;
        }
#endif
    });
}

static void transpose(int n) {
    Array<float> x(n * n, small), y(n * n);
    measure(y, [&] {
        LAUNCH_SQUARE(transpose_kernel, n, x.get(), y.get(), n);
#ifdef SERIAL
        for (int row = 0; row < n; row++)
            for (int column = 0; column < n; column++)
                y[column * n + row] = x[row * n + column];
#endif
    });
}

static void matmul(int n) {
    Array<float> a(n * n, small), b(n * n, small), c(n * n);
    measure(c, [&] {
        LAUNCH_SQUARE(matmul_kernel, n, a.get(), b.get(), c.get(), n);
#ifdef SERIAL
        for (int row = 0; row < n; row++)
            for (int column = 0; column < n; column++) {
                float total = 0;
                for (int k = 0; k < n; k++)
                    total += a[row * n + k] * b[k * n + column];
                c[row * n + column] = total;
            }
#endif
    });
}

static void nbody(int n) {
    Array<float> bodies(3 * n, [](unsigned i) { return scramble(i) % 100; }), forces(3 * n);
    measure(forces, [&] {
        LAUNCH(nbody_kernel, n / BLOCK, BLOCK, bodies.get(), forces.get(), n);
#ifdef SERIAL
        for (int i = 0; i < n; i++) {
            float x = bodies[3 * i], y = bodies[3 * i + 1], z = bodies[3 * i + 2];
            float fx = 0, fy = 0, fz = 0;
            for (int j = 0; j < n; j++) {
                float dx = bodies[3 * j] - x, dy = bodies[3 * j + 1] - y;
                float dz = bodies[3 * j + 2] - z;
                float inverse = 1 / sqrtf(dx * dx + dy * dy + dz * dz + 1);
                float pull = inverse * inverse * inverse;
                fx += dx * pull;
                fy += dy * pull;
                fz += dz * pull;
            }
            forces[3 * i] = fx;
            forces[3 * i + 1] = fy;
            forces[3 * i + 2] = fz;
        }
#endif
    });
}

static void mandelbrot(int n) {
    Array<int> steps(n * n);
    measure(steps, [&] {
        LAUNCH_SQUARE(mandelbrot_kernel, n, steps.get(), n);
#ifdef SERIAL
        for (int row = 0; row < n; row++)
            for (int column = 0; column < n; column++) {
                float cx = 3.0f * column / n - 2, cy = 2.0f * row / n - 1, x = 0, y = 0;
                int step = 0;
                for (; step < MOST_STEPS && x * x + y * y < 4; step++) {
                    float next = x * x - y * y + cx;
                    y = 2 * x * y + cy;
                    x = next;
                }
                steps[row * n + column] = step;
            }
#endif
    });
}

static void grey(int n) {
    Array<unsigned char> rgb(3 * n, scramble), y(n);
    measure(y, [&] {
        LAUNCH(grey_kernel, n / BLOCK, BLOCK, rgb.get(), y.get(), n);
#ifdef SERIAL
        for (int i = 0; i < n; i++)
            y[i] = (77 * rgb[3 * i] + 150 * rgb[3 * i + 1] + 29 * rgb[3 * i + 2]) >> 8;
#endif
    });
}

static void scan(int n) {
    Array<int> x(n, small), y(n);
    measure(y, [&] {
        LAUNCH(scan_kernel, n / BLOCK, BLOCK, x.get(), y.get());
        ON_HOST(for (int i = 0; i < n; i++) y[i] = x[i] + (i % BLOCK ? y[i - 1] : 0));
    });
}

static void one_thread(int n) {
    Array<float> x(n, small), y(1);
    measure(y, [&] {
        LAUNCH(one_thread_kernel, 1, 1, x.get(), y.get(), n);
#ifdef SERIAL
        float total = 0;
        for (int i = 0; i < n; i++)
            total += x[i];
        y[0] = total;
#endif
    });
}

int main(int argc, char **argv) {
    return choose(argc, argv,
                  {{"saxpy", saxpy, 1 << 23},
                   {"filter", filter, 1 << 21},
                   {"stencil2", stencil2, 2048},
                   {"stencil3", stencil3, 128},
                   {"matvec", matvec, 2048},
                   {"transpose", transpose, 2048},
                   {"matmul", matmul, 256},
                   {"nbody", nbody, 2048},
                   {"mandelbrot", mandelbrot, 512},
                   {"grey", grey, 1 << 22},
                   {"scan", scan, 1 << 20},
                   {"one_thread", one_thread, 1 << 20}});
}
