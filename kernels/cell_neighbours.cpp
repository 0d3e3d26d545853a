// Lists, for each point in a square, the other points that are within reach of it.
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

struct Grid {
    int *x, *y, n, reach;
    int width;    // of a cell
    int across;   // cells in a row
    int *first;   // cell c has members[first[c]] to members[first[c + 1] - 1]
    int *members; // the points, cell after cell
};

__device__ int cell_of(Grid g, int i) {
    return g.y[i] / g.width * g.across + g.x[i] / g.width;
}

__global__ void take_tickets(Grid g, int *tickets) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < g.n)
        tickets[i] = atomicAdd(&g.first[cell_of(g, i)], 1);
}

__global__ void fill_cells(Grid g, const int *tickets) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < g.n)
        g.members[g.first[cell_of(g, i)] + tickets[i]] = i;
}

// With no neighbours array, it puts the length of each list into start. With one, it fills the
// lists.
__global__ void search(Grid g, int *start, int *neighbours) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= g.n)
        return;
    int x = g.x[i], y = g.y[i], cx = x / g.width, cy = y / g.width, found = 0;
    for (int row = max(cy - 1, 0); row <= min(cy + 1, g.across - 1); row++) {
        for (int col = max(cx - 1, 0); col <= min(cx + 1, g.across - 1); col++) {
            int cell = row * g.across + col, end = g.first[cell + 1];
            for (int k = g.first[cell]; k < end; k++) {
                int j = g.members[k], dx = g.x[j] - x, dy = g.y[j] - y;
                if (j != i && dx * dx + dy * dy <= g.reach * g.reach) {
                    if (neighbours)
                        neighbours[start[i] + found] = j;
                    found++;
                }
            }
        }
    }
    if (!neighbours)
        start[i] = found;
}

// All arrays are on the host. Point i is at (x[i], y[i]), and both are from 0 to side - 1.
// Its list is neighbours[start[i]] to neighbours[start[i + 1] - 1], so start has n + 1 elements.
// neighbours has room for all the lists.
void cell_neighbours(const int *x, const int *y, int n, int side, int reach, int *start,
                     int *neighbours) {
    int width = reach;
    int across = (side + width - 1) / width, cells = across * across;
    int blocks = (n + BLOCK - 1) / BLOCK;
    Grid g = {to_device(x, n),        to_device(y, n), n, reach, width, across,
              device_ints(cells + 1), device_ints(n)};
    int *d_tickets = device_ints(n), *d_start = device_ints(n + 1);

    CHECK(hipMemset(g.first, 0, (cells + 1) * sizeof(int)));
    take_tickets<<<blocks, BLOCK>>>(g, d_tickets);
    CHECK(hipGetLastError());
    exclusive_scan(g.first, cells + 1);
    fill_cells<<<blocks, BLOCK>>>(g, d_tickets);
    CHECK(hipGetLastError());

    CHECK(hipMemset(d_start + n, 0, sizeof(int)));
    search<<<blocks, BLOCK>>>(g, d_start, nullptr);
    CHECK(hipGetLastError());
    exclusive_scan(d_start, n + 1);
    CHECK(hipMemcpy(start, d_start, (n + 1) * sizeof(int), hipMemcpyDeviceToHost));
    if (start[n] > 0) {
        int *d_neighbours = device_ints(start[n]);
        search<<<blocks, BLOCK>>>(g, d_start, d_neighbours);
        CHECK(hipGetLastError());
        CHECK(hipMemcpy(neighbours, d_neighbours, start[n] * sizeof(int), hipMemcpyDeviceToHost));
        CHECK(hipFree(d_neighbours));
    }
    for (int *buffer : {g.x, g.y, g.first, g.members, d_tickets, d_start})
        CHECK(hipFree(buffer));
}
