// scores[row * queries + q] is the dot product of a row of `table` with row q of `query`.
// Both have `cols` columns, which is a multiple of 4.
#include <hip/hip_runtime.h>

#include <cstdio>
#include <cstdlib>

#define CHECK(call)                                                                 \
    do {                                                                            \
        hipError_t status_ = (call);                                                \
        if (status_ != hipSuccess) {                                                \
            fprintf(stderr, "line %d: %s\n", __LINE__, hipGetErrorString(status_)); \
            exit(1);                                                                \
        }                                                                           \
    } while (0)

const int BLOCK = 256;

// One block works out one score.
__global__ void score(const float *table, const float *query, float *scores, int cols,
                      int queries) {
    int row = blockIdx.x, q = blockIdx.y;
    const float4 *a = reinterpret_cast<const float4 *>(table + (size_t)row * cols);
    const float4 *b = reinterpret_cast<const float4 *>(query + (size_t)q * cols);
    float sum = 0;
    for (int i = threadIdx.x; i < cols / 4; i += BLOCK) {
        float4 u = a[i], v = b[i];
        sum += u.x * v.x + u.y * v.y + u.z * v.z + u.w * v.w;
    }

    __shared__ float sums[BLOCK];
    sums[threadIdx.x] = sum;
    __syncthreads();
    if (threadIdx.x < warpSize) { // the first wavefront adds them up
        for (int i = threadIdx.x + warpSize; i < BLOCK; i += warpSize)
            sum += sums[i];
        for (int offset = warpSize / 2; offset > 0; offset /= 2)
            sum += __shfl_down(sum, offset);
        if (threadIdx.x == 0)
            scores[row * queries + q] = sum;
    }
}

void table_scores(const float *table, const float *query, float *scores, int rows, int cols,
                  int queries) {
    size_t row_bytes = cols * sizeof(float), score_bytes = rows * queries * sizeof(float);
    float *d_table, *d_query, *d_scores;
    CHECK(hipMalloc(&d_table, rows * row_bytes));
    CHECK(hipMalloc(&d_query, queries * row_bytes));
    CHECK(hipMalloc(&d_scores, score_bytes));
    CHECK(hipMemcpy(d_table, table, rows * row_bytes, hipMemcpyHostToDevice));
    CHECK(hipMemcpy(d_query, query, queries * row_bytes, hipMemcpyHostToDevice));

    dim3 grid(rows, queries);
    score<<<grid, BLOCK>>>(d_table, d_query, d_scores, cols, queries);
    CHECK(hipGetLastError());

    CHECK(hipMemcpy(scores, d_scores, score_bytes, hipMemcpyDeviceToHost));
    CHECK(hipFree(d_table));
    CHECK(hipFree(d_query));
    CHECK(hipFree(d_scores));
}

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <cmath>
#include <vector>

int main() {
    const int rows = 100, cols = 400, queries = 3;
    std::vector<float> table(rows * cols, 1), query(queries * cols, 2), scores(rows * queries);
    table_scores(table.data(), query.data(), scores.data(), rows, cols, queries);
    bool right = std::fabs(scores.back() - 2 * cols) < 1e-2f;
    puts(right ? "PASSED" : "FAILED");
    return !right;
}
