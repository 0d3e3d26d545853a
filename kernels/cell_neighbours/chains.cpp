// Each cell is a linked list, and the cells have an empty border.
#include <hip/hip_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <initializer_list>

#define CHECK(call)                                                                 \
    do {                                                                            \
        hipError_t status_ = (call);                                                \
        if (status_ != hipSuccess) {                                                \
            fprintf(stderr, "line %d: %s\n", __LINE__, hipGetErrorString(status_)); \
            exit(1);                                                                \
        }                                                                           \
    } while (0)

const int BLOCK = 256;

__global__ void scan_each_block(int *data, int n, int *totals) {
    __shared__ int sums[BLOCK];
    int t = threadIdx.x, i = blockIdx.x * BLOCK + t;
    int own = i < n ? data[i] : 0, sum = own;
    for (int reach = 1; reach < BLOCK; reach *= 2) {
        sums[t] = sum;
        __syncthreads();
        sum += t >= reach ? sums[t - reach] : 0;
        __syncthreads();
    }
    if (i < n)
        data[i] = sum - own;
    if (t == BLOCK - 1)
        totals[blockIdx.x] = sum;
}

__global__ void add_earlier_blocks(int *data, int n, const int *before) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i < n)
        data[i] += before[blockIdx.x];
}

// Replaces count ints in device memory by their exclusive scan.
void exclusive_scan(int *d_data, int count) {
    int parts = (count + BLOCK - 1) / BLOCK;
    int *d_totals;
    CHECK(hipMalloc(&d_totals, parts * sizeof(int)));
    scan_each_block<<<parts, BLOCK>>>(d_data, count, d_totals);
    CHECK(hipGetLastError());
    if (parts > 1) {
        exclusive_scan(d_totals, parts);
        add_earlier_blocks<<<parts, BLOCK>>>(d_data, count, d_totals);
        CHECK(hipGetLastError());
    }
    CHECK(hipFree(d_totals));
}

int *to_device(const int *values, int count) {
    int *d_values;
    CHECK(hipMalloc(&d_values, count * sizeof(int)));
    CHECK(hipMemcpy(d_values, values, count * sizeof(int), hipMemcpyHostToDevice));
    return d_values;
}

int *device_ints(int count) {
    int *d_values;
    CHECK(hipMalloc(&d_values, count * sizeof(int)));
    return d_values;
}

__global__ void chain(const int *x, const int *y, int n, int reach, int across, int *head,
                      int *next) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i < n)
        next[i] = atomicExch(&head[(y[i] / reach + 1) * across + x[i] / reach + 1], i);
}

__global__ void search(const int *x, const int *y, int n, int reach, int across, const int *head,
                       const int *next, int *start, int *lists) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i >= n)
        return;
    for (int c = 0, at = start[i]; c < 9; c++)
        for (int j = head[(y[i] / reach + c / 3) * across + x[i] / reach + c % 3]; j >= 0;
             j = next[j]) {
            int dx = x[i] - x[j], dy = y[i] - y[j];
            if (i == j || dx * dx + dy * dy > reach * reach)
                continue;
            if (lists)
                lists[at++] = j;
            else
                start[i]++;
        }
}

// All arrays are on the host. Point i is at (x[i], y[i]), and both are from 0 to side - 1.
// Its list is neighbours[start[i]] to neighbours[start[i + 1] - 1], so start has n + 1 elements.
// neighbours has room for all the lists.
void cell_neighbours(const int *x, const int *y, int n, int side, int reach, int *start,
                     int *neighbours) {
    int across = side / reach + 3, blocks = (n + BLOCK - 1) / BLOCK;
    int *d_x = to_device(x, n), *d_y = to_device(y, n), *d_start = device_ints(n + 1);
    int *d_head = device_ints(across * across), *d_next = device_ints(n);
    CHECK(hipMemset(d_head, -1, across * across * sizeof(int)));
    CHECK(hipMemset(d_start, 0, (n + 1) * sizeof(int)));
    chain<<<blocks, BLOCK>>>(d_x, d_y, n, reach, across, d_head, d_next);
    search<<<blocks, BLOCK>>>(d_x, d_y, n, reach, across, d_head, d_next, d_start, nullptr);
    CHECK(hipGetLastError());
    exclusive_scan(d_start, n + 1);
    CHECK(hipMemcpy(start, d_start, (n + 1) * sizeof(int), hipMemcpyDeviceToHost));
    if (start[n] > 0) {
        int *d_neighbours = device_ints(start[n]);
        search<<<blocks, BLOCK>>>(d_x, d_y, n, reach, across, d_head, d_next, d_start,
                                  d_neighbours);
        CHECK(hipGetLastError());
        CHECK(hipMemcpy(neighbours, d_neighbours, start[n] * sizeof(int), hipMemcpyDeviceToHost));
        CHECK(hipFree(d_neighbours));
    }
    for (int *buffer : {d_x, d_y, d_head, d_next, d_start})
        CHECK(hipFree(buffer));
}
