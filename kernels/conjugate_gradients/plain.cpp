// A launch for each line of the method, and a thread for each row.
#include <cstdio>
#include <cstdlib>
#include <hip/hip_runtime.h>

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

__global__ void multiply(const int *row_start, const int *columns, const double *values,
                         const double *p, double *q, int n) {
    for (int row = blockIdx.x * 256 + threadIdx.x; row < n; row += gridDim.x * 256) {
        double sum = 0;
        for (int k = row_start[row]; k < row_start[row + 1]; k++)
            sum += values[k] * p[columns[k]];
        q[row] = sum;
    }
}

// y = a x + b y
__global__ void combine(double a, const double *x, double b, double *y, int n) {
    for (int i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256)
        y[i] = a * x[i] + b * y[i];
}

__global__ void add_products(const double *a, const double *b, double *sum, int n) {
    __shared__ double cells[256];
    double own = 0;
    for (int i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256)
        own += a[i] * b[i];
    cells[threadIdx.x] = own;
    for (unsigned half = 128; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half)
            cells[threadIdx.x] += cells[threadIdx.x + half];
    }
    if (threadIdx.x == 0)
        atomicAdd(sum, cells[0]);
}

void conjugate_gradients(const int *row_start, const int *columns, const double *values,
                         const double *b, double *x, int n, int steps) {
    int blocks = (n + 255) / 256;
    int *d_start = on_device<int>(n + 1, row_start);
    int *d_columns = on_device<int>(row_start[n], columns);
    double *d_values = on_device<double>(row_start[n], values);
    double *r = on_device<double>(n, b), *p = on_device<double>(n, b), *q = on_device<double>(n);
    double *d_x = on_device<double>(n), *d_sum = on_device<double>(1);
    auto dot = [&](const double *u, const double *v) -> double {
        double sum;
        CHECK(hipMemset(d_sum, 0, sizeof(double)));
        add_products<<<blocks, 256>>>(u, v, d_sum, n);
        CHECK(hipGetLastError());
        CHECK(hipMemcpy(&sum, d_sum, sizeof(double), hipMemcpyDeviceToHost));
        return sum;
    };

    CHECK(hipMemset(d_x, 0, n * sizeof(double)));
    double rr = dot(r, r);
    for (int step = 0; step < steps; step++) {
        multiply<<<blocks, 256>>>(d_start, d_columns, d_values, p, q, n);
        double alpha = rr / dot(p, q);
        combine<<<blocks, 256>>>(alpha, p, 1, d_x, n);
        combine<<<blocks, 256>>>(-alpha, q, 1, r, n);
        double new_rr = dot(r, r);
        combine<<<blocks, 256>>>(1, r, new_rr / rr, p, n);
        rr = new_rr;
    }
    CHECK(hipMemcpy(x, d_x, n * sizeof(double), hipMemcpyDeviceToHost));
    void *buffers[] = {d_start, d_columns, d_values, r, p, q, d_x, d_sum};
    for (void *buffer : buffers)
        CHECK(hipFree(buffer));
}
