// Three kernels to time: kernels scale|sum|product|doubles [SIZE]. It checks its own result,
// and prints the seconds that the host waited for the launch.
// With -DSERIAL it is plain C++, and the same work is a serial loop.
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

enum { BLOCK = 256, TILE = 16 };

#ifdef SERIAL
template <class T> static void scale(const T *x, T *y, size_t n) {
    for (size_t i = 0; i < n; i++)
        y[i] = 2 * x[i];
}

static void sum(const float *x, float *y, size_t n) {
    for (size_t i = 0; i < n; i++)
        y[i / BLOCK] += x[i];
}

static void product(const float *x, float *y, size_t n) {
    for (size_t row = 0; row < n; row++)
        for (size_t column = 0; column < n; column++)
            for (size_t k = 0; k < n; k++)
                y[row * n + column] += x[row * n + k] * x[(n + k) * n + column];
}

#define RUN(kernel, grid, block, x, y, n) kernel((x).data(), (y).data(), n)
#else
#include <hip/hip_runtime.h>

template <class T> __global__ void scale(const T *x, T *y, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] = 2 * x[i];
}

__global__ void sum(const float *x, float *y, int n) {
    __shared__ float s[BLOCK];
    int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    s[t] = i < n ? x[i] : 0;
    __syncthreads();
    for (int half = BLOCK / 2; half > 0; half /= 2) {
        if (t < half)
            s[t] += s[t + half];
        __syncthreads();
    }
    if (t == 0)
        y[blockIdx.x] = s[0];
}

// x holds both matrices, one after the other.
__global__ void product(const float *x, float *y, int n) {
    __shared__ float a[TILE][TILE], b[TILE][TILE];
    int tx = threadIdx.x, ty = threadIdx.y;
    int row = blockIdx.y * TILE + ty, column = blockIdx.x * TILE + tx;
    float total = 0;
    for (int first = 0; first < n; first += TILE) {
        a[ty][tx] = x[row * n + first + tx];
        b[ty][tx] = x[(n + first + ty) * n + column];
        __syncthreads();
        for (int k = 0; k < TILE; k++)
            total += a[ty][k] * b[k][tx];
        __syncthreads();
    }
    y[row * n + column] = total;
}

template <class T>
static void run(void (*kernel)(const T *, T *, int), dim3 grid, dim3 block, const std::vector<T> &x,
                std::vector<T> &y, int n) {
    T *device_x, *device_y;
    hipMalloc(&device_x, x.size() * sizeof(T));
    hipMalloc(&device_y, y.size() * sizeof(T));
    hipMemcpy(device_x, x.data(), x.size() * sizeof(T), hipMemcpyHostToDevice);
    auto start = std::chrono::steady_clock::now();
    kernel<<<grid, block>>>(device_x, device_y, n);
    hipDeviceSynchronize();
    printf("%f\n", std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    hipMemcpy(y.data(), device_y, y.size() * sizeof(T), hipMemcpyDeviceToHost);
    hipFree(device_x);
    hipFree(device_y);
}

#define RUN run
#endif

template <class T> static bool try_scale(int n) {
    std::vector<T> x(n, 3), y(n);
    RUN(scale<T>, n / BLOCK, BLOCK, x, y, n);
    return y.front() == 6 && y.back() == 6;
}

static bool try_sum(int n) {
    std::vector<float> x(n, 3), y(n / BLOCK);
    RUN(sum, n / BLOCK, BLOCK, x, y, n);
    return y.front() == 3 * BLOCK && y.back() == 3 * BLOCK;
}

static bool try_product(int n) {
    std::vector<float> x(2 * n * n, 3), y(n * n);
    RUN(product, dim3(n / TILE, n / TILE), dim3(TILE, TILE), x, y, n);
    return y.front() == 9 * n && y.back() == 9 * n;
}

int main(int argc, char **argv) {
    const struct {
        const char *name;
        bool (*run)(int);
        int size;
    } works[] = {{"scale", try_scale<float>, 1 << 20},
                 {"sum", try_sum, 1 << 20},
                 {"product", try_product, 256},
                 {"doubles", try_scale<double>, 1 << 24}};
    for (const auto &work : works)
        if (argc > 1 && strcmp(argv[1], work.name) == 0)
            return !work.run(argc > 2 ? atoi(argv[2]) : work.size);
    fputs("usage: kernels scale|sum|product|doubles [SIZE]\n", stderr);
    return 2;
}
