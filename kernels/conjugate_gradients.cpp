// Conjugate gradients in three launches a step. No number visits the host on the way.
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
constexpr int TEAM = 8; // lanes that share a row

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
    __syncthreads();
    return sum;
}

// The first half of a dot product: this block's part.
__device__ void leave_part(double value, double *parts) {
    double sum = block_sum(value);
    if (threadIdx.x == 0)
        parts[blockIdx.x] = sum;
}

// The second half, in a later launch: every block adds the parts for itself.
__device__ double total(const double *parts, int count) {
    double sum = 0;
    for (int k = threadIdx.x; k < count; k += BLOCK)
        sum += parts[k];
    return block_sum(sum);
}

__global__ void start(const double *b, double *x, double *r, double *p, double *rr, int n) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    double value = i < n ? b[i] : 0;
    if (i < n)
        x[i] = 0, r[i] = value, p[i] = value;
    leave_part(value * value, rr);
}

// q = A p, and the parts of p.q
__global__ void multiply(const int *row_start, const int *columns, const double *values,
                         const double *p, double *q, double *pq, int n) {
    int thread = blockIdx.x * BLOCK + threadIdx.x, row = thread / TEAM, lane = thread % TEAM;
    double sum = 0, own = 0;
    if (row < n) {
        own = p[row];
        int end = row_start[row + 1];
        for (int k = row_start[row] + lane; k < end; k += TEAM)
            sum += values[k] * p[columns[k]];
    }
    for (int distance = TEAM / 2; distance > 0; distance /= 2)
        sum += __shfl_xor(sum, distance);
    if (row < n && lane == 0)
        q[row] = sum;
    leave_part(lane == 0 ? own * sum : 0, pq);
}

// Moves x and r, and leaves the parts of the new r.r
__global__ void descend(const double *p, const double *q, double *x, double *r, const double *rr,
                        const double *pq, int pq_count, double *new_rr, int n) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    double alpha = total(rr, gridDim.x) / total(pq, pq_count), left = 0;
    if (i < n) {
        left = r[i] - alpha * q[i];
        x[i] += alpha * p[i];
        r[i] = left;
    }
    leave_part(left * left, new_rr);
}

__global__ void turn(const double *r, double *p, const double *rr, const double *new_rr, int n) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    double beta = total(new_rr, gridDim.x) / total(rr, gridDim.x);
    if (i < n)
        p[i] = r[i] + beta * p[i];
}

void conjugate_gradients(const int *row_start, const int *columns, const double *values,
                         const double *b, double *x, int n, int steps) {
    int blocks = (n + BLOCK - 1) / BLOCK, row_blocks = (n * TEAM + BLOCK - 1) / BLOCK;
    int *d_start = on_device<int>(n + 1, row_start);
    int *d_columns = on_device<int>(row_start[n], columns);
    double *d_values = on_device<double>(row_start[n], values);
    double *d_b = on_device<double>(n, b), *d_x = on_device<double>(n);
    double *r = on_device<double>(n), *p = on_device<double>(n), *q = on_device<double>(n);
    double *rr = on_device<double>(blocks), *new_rr = on_device<double>(blocks);
    double *pq = on_device<double>(row_blocks);

    start<<<blocks, BLOCK>>>(d_b, d_x, r, p, rr, n);
    for (int step = 0; step < steps; step++) {
        multiply<<<row_blocks, BLOCK>>>(d_start, d_columns, d_values, p, q, pq, n);
        descend<<<blocks, BLOCK>>>(p, q, d_x, r, rr, pq, row_blocks, new_rr, n);
        if (step + 1 < steps)
            turn<<<blocks, BLOCK>>>(r, p, rr, new_rr, n);
        CHECK(hipGetLastError());
        std::swap(rr, new_rr);
    }
    CHECK(hipMemcpy(x, d_x, n * sizeof(double), hipMemcpyDeviceToHost));
    void *buffers[] = {d_start, d_columns, d_values, d_b, d_x, r, p, q, rr, new_rr, pq};
    for (void *buffer : buffers)
        CHECK(hipFree(buffer));
}
