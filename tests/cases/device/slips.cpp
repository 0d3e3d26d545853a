// One mistake a case. A comment with an arrow, the case and a kind marks each line that its first
// finding may name.
#include "frame.h"
#include <cassert>
#define T threadIdx.x
#define I (blockIdx.x * blockDim.x + threadIdx.x)
#define RUN(kernel, blocks, threads, count) \
    CASE(kernel) { \
        Buffer<int> x(count, counting), y(count, zero); \
        kernel<<<blocks, threads>>>(x.p, y.p); \
        hipDeviceSynchronize(); \
        return true; \
    }

__global__ void one_byte_over(int *x, int *y) {
    ((char *)y)[T + 1] = 1; // <- one_byte_over: out-of-bounds
}
RUN(one_byte_over, 1, 40, 10)

__global__ void wrapped_index(int *x, int *y) {
    y[T] = x[T - 1]; // <- wrapped_index: out-of-bounds
}
RUN(wrapped_index, 1, 64, 64)

__global__ void last_block_over(int *x, int *y) {
    y[I] = 1; // <- last_block_over: out-of-bounds
}
RUN(last_block_over, 4000, 256, 4000 * 256 - 3)

__global__ void own_array(int *x, int *y) {
    int window[4] = {};
    window[x[T] % 5] = 1; // <- own_array: out-of-bounds
    y[T] = window[0];
}
RUN(own_array, 1, 64, 64)

__global__ void tile_column(int *x, int *y) {
    __shared__ int tile[8][8];
    tile[T / 9][T % 9] = 1; // <- tile_column: out-of-bounds
}
RUN(tile_column, 1, 64, 64)

__constant__ int weights[3];
__global__ void constant_array(int *x, int *y) {
    y[T] = weights[T % 4]; // <- constant_array: out-of-bounds
}
RUN(constant_array, 1, 64, 64)

__global__ void no_dynamic_size(int *x, int *y) {
    extern __shared__ int s[];
    s[T] = 1; // <- no_dynamic_size: out-of-bounds
}
RUN(no_dynamic_size, 1, 64, 64)

__global__ void null_pointer(int *x, int *y) {
    int *none = T < 100 ? nullptr : y;
    none[T] = 1; // <- null_pointer: out-of-bounds
}
RUN(null_pointer, 1, 64, 64)

__global__ void fresh_variable(int *x, int *y) {
    int sum;
    for (int i = 0; i < 4; i++)
        sum += x[i]; // <- fresh_variable: uninitialized
    y[T] = sum;
}
RUN(fresh_variable, 1, 64, 64)

__device__ int sometimes(int v) {
    int result;
    if (v < 70) result = 1;
    return result; // <- fresh_on_one_path: uninitialized
}
__global__ void fresh_on_one_path(int *x, int *y) {
    if (sometimes(0) + sometimes(x[T]) > 1) y[T] = 1;
}
RUN(fresh_on_one_path, 1, 128, 128)

__global__ void fresh_shared(int *x, int *y) {
    __shared__ int s[128];
    if (T < 100) s[T] = x[T];
    __syncthreads();
    y[T] = 2 * s[127 - T]; // <- fresh_shared: uninitialized
}
RUN(fresh_shared, 1, 128, 128)

__global__ void fresh_bins(int *x, int *y) {
    __shared__ int bins[8];
    atomicAdd(&bins[T % 8], 1); // <- fresh_bins: uninitialized
}
RUN(fresh_bins, 1, 128, 128)

__global__ void fresh_argument(int *x, int *y) {
    __shared__ int total;
    if (T == 0) atomicAdd(x, total); // <- fresh_argument: uninitialized
}
RUN(fresh_argument, 1, 64, 64)

__global__ void fresh_index(int *x, int *y) {
    __shared__ int order[64];
    y[T] = x[order[T]]; // <- fresh_index: uninitialized
}
RUN(fresh_index, 1, 64, 64)

__global__ void fresh_managed(int *y) {
    y[T] += 1; // <- fresh_managed: uninitialized
}
CASE(fresh_managed) {
    int *y;
    hipMallocManaged(&y, 64 * sizeof *y);
    for (int i = 0; i < 32; i++) y[i] = 0;
    fresh_managed<<<1, 64>>>(y);
    return hipFree(y) == hipSuccess;
}

__global__ void in_place(int *x, int *y) {
    if (I > 0) x[I] = x[I - 1]; // <- in_place: race
}
RUN(in_place, 4, 64, 256)

__global__ void one_wave_counts(int *x, int *y) {
    y[T % 4] += 1; // <- one_wave_counts: race
}
RUN(one_wave_counts, 1, 64, 64)

__global__ void last_writer(int *x, int *y) {
    if (T == 0) *y = blockIdx.x; // <- last_writer: race
}
RUN(last_writer, 2, 64, 64)

__global__ void late_blocks(int *x, int *y) {
    y[I < 3999 * 256 ? I : T] = I; // <- late_blocks: race
}
RUN(late_blocks, 4000, 256, 4000 * 256)

__global__ void zeroed_in_kernel(int *x, int *y) {
    if (I == 0) *y = 0; // <- zeroed_in_kernel: race
    __syncthreads();
    atomicAdd(y, 1); // <- zeroed_in_kernel: race
}
RUN(zeroed_in_kernel, 2, 64, 64)

__global__ void total_too_soon(int *x, int *y) {
    atomicAdd(x, 1); // <- total_too_soon: race
    __syncthreads();
    if (I == 127) *y = *x; // <- total_too_soon: race
}
RUN(total_too_soon, 2, 64, 64)

__global__ void second_barrier(int *x, int *y) {
    __shared__ int tile[128];
    int sum = 0;
    for (int round = 0; round < 2; round++) {
        tile[T] = x[round * 128 + T]; // <- second_barrier: race
        __syncthreads();
        for (int k = 0; k < 128; k++) sum += tile[k]; // <- second_barrier: race
    }
    y[T] = sum;
}
RUN(second_barrier, 1, 128, 256)

__global__ void no_fence(int *x, int *y) {
    if (T > 0) return;
    x[blockIdx.x] = 1; // <- no_fence: race
    if (atomicAdd(y, 1) == gridDim.x - 1) y[1] = x[0] + x[1]; // <- no_fence: race
}
RUN(no_fence, 3, 64, 64)

__global__ void printf_for_fence(int *x, int *y) {
    if (T > 0) return;
    x[blockIdx.x] = 1; // <- printf_for_fence: race
    printf("stored\n");
    if (atomicAdd(y, 1) < gridDim.x - 1) return;
    printf("last\n");
    y[1] = x[0] + x[1]; // <- printf_for_fence: race
}
RUN(printf_for_fence, 3, 64, 64)

__global__ void barrier_for_all_blocks(int *x, int *y) {
    x[I] = 1; // <- barrier_for_all_blocks: race
    __threadfence();
    __syncthreads();
    y[I] = x[127 - I]; // <- barrier_for_all_blocks: race
}
RUN(barrier_for_all_blocks, 2, 64, 128)

__global__ void lock_step(int *x, int *y) {
    __shared__ volatile int s[128];
    s[T] = x[T]; // <- lock_step: wave-synchronous
    y[T] = s[T ^ 1]; // <- lock_step: wave-synchronous
}
RUN(lock_step, 1, 128, 128)

__global__ void whole_waves_skip(int *x, int *y) {
    __shared__ int s[128];
    s[T] = x[T];
    if (T < 64) __syncthreads(); // <- whole_waves_skip: divergent-barrier
    y[T] = s[127 - T];
}
RUN(whole_waves_skip, 1, 128, 128)

__global__ void barrier_in_each_arm(int *x, int *y) {
    if (T < 64)
        __syncthreads(); // <- barrier_in_each_arm: divergent-barrier
    else
        __syncthreads(); // <- barrier_in_each_arm: divergent-barrier
}
RUN(barrier_in_each_arm, 1, 128, 128)

__global__ void barrier_under_guard(int *x, int *y) {
    __shared__ int s[128];
    s[T] = x[T];
    __syncthreads();
    for (int half = 64; half > 0; half /= 2)
        if (T < half) {
            s[T] += s[T + half];
            __syncthreads(); // <- barrier_under_guard: divergent-barrier
        }
    y[T] = s[0];
}
RUN(barrier_under_guard, 1, 128, 128)

__global__ void half_a_wave(int *x, int *y) {
    int v = x[T];
    for (int step = 32; step > 0; step /= 2)
        v += __shfl_down(v, step); // <- half_a_wave: inactive-lane
    if (T == 0) *y = v;
}
RUN(half_a_wave, 1, 32, 64)

__global__ void failed_assert(int *x, int *y) {
    assert(x[T] != 70); // <- failed_assert: assertion
}
RUN(failed_assert, 1, 128, 128)

__device__ int bottomless(int n) { // <- no_base_case: crash
    return n < 0 ? 0 : 1 + bottomless(n + 1); // <- no_base_case: crash
}
__global__ void no_base_case(int *x, int *y) { y[T] = bottomless(0); }
RUN(no_base_case, 1, 64, 64)

__global__ void endless(int *x, int *y) {
    for (unsigned i = 5; i >= 0; i--) y[T] = i; // <- endless: hang
}
RUN(endless, 100, 64, 64)

__global__ void lock_in_one_wave(int *x, int *y) {
    while (atomicCAS(y, 0, 1) != 0) continue; // <- lock_in_one_wave: hang
    __threadfence();
    atomicExch(y, 0);
}
RUN(lock_in_one_wave, 2, 64, 64)

__global__ void heap_block(int *x, int *y) {
    int *own = new int[2];
    delete[] own;
    own[0] = 1; // <- heap_block: use-after-free
}
RUN(heap_block, 1, 4, 64)

__global__ void cube_map(int *x, int *y) {
    y[T] = __builtin_amdgcn_cubeid(x[0], x[1], x[2]); // <- cube_map: unsupported
}
RUN(cube_map, 1, 64, 64)

__global__ void idle_lane_decides(int *x, int *y) {
    if (__shfl_down(x[T], 8) > 0) y[T] = 1; // <- idle_lane_decides: inactive-lane
}
RUN(idle_lane_decides, 1, 32, 64)

__global__ void two_arms(int *x, int *y) {
    if (T == 0)
        *y = 1; // <- two_arms: race
    else if (T == 1)
        *y = 2; // <- two_arms: race
}
RUN(two_arms, 1, 64, 64)

__global__ void padding_left_out(int *x, int *y) {
    __shared__ int s[128];
    if (T >= 100) return;
    s[T] = x[T];
    for (int half = 64; half > 0; half /= 2) {
        __syncthreads();
        if (T < half) s[T] += s[T + half]; // <- padding_left_out: uninitialized
    }
}
RUN(padding_left_out, 1, 128, 128)

__global__ void flag_cleared_in_kernel(int *x, int *y) {
    if (I == 0) *y = 0;
    __syncthreads();
    *y = 1; // <- flag_cleared_in_kernel: race
}
RUN(flag_cleared_in_kernel, 2, 64, 64)

__global__ void passed_on(int *y) {
    __shared__ int s[64];
    y[T] = s[T];
}
CASE(passed_on) {
    Buffer<int> y(64);
    passed_on<<<1, 64>>>(y.p);
    return y[0] != 0;
}
