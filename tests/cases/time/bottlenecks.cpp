// Each kernel is named for what should limit it. A `_cured` one does the same work without that.
#include <hip/hip_runtime.h>

constexpr int N = 1 << 20, BLOCK = 1024;

__device__ int thread_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void launch(float *out) { out[threadIdx.x] = 1; }

__global__ void memory(float *out, const float *in) {
    int i = thread_index();
    out[i] = in[i];
}

__global__ void dispatch(float *out, const float *in) { out[thread_index()] = in[thread_index()]; }

__global__ void link_(float *out, const float *in) { out[thread_index()] = in[thread_index()]; }

__global__ void latency(float *out, const float *in) {
    for (int i = thread_index(); i < N; i += gridDim.x * blockDim.x)
        out[i] = in[i];
}

__global__ void l2(float *out, const float *in) {
    int i = thread_index();
    out[i] = in[i * 16 % N + i * 16 / N];
}

__global__ void atomics(int *cells) { atomicAdd(cells + threadIdx.x % 2, 1); }

__global__ void atomics_cured(int *cells) { atomicAdd(cells + thread_index(), 1); }

__global__ void arithmetic(float *out, const float *in) {
    float x = in[thread_index()];
    for (int k = 0; k < 200; k++)
        x = x * x + 0.25f;
    out[thread_index()] = x;
}

__device__ void gather(float *out, int stride) {
    __shared__ float tile[BLOCK];
    tile[threadIdx.x] = threadIdx.x;
    __syncthreads();
    float sum = 0;
    for (int k = 0; k < 8; k++)
        sum += tile[(threadIdx.x * stride + k) % BLOCK];
    out[thread_index()] = sum;
}

__global__ void shared_memory(float *out, int stride) { gather(out, stride); }

__global__ void shared_memory_cured(float *out, int stride) { gather(out, stride); }

int main() {
    float *in, *out, *pinned;
    int *cells;
    hipMalloc(&in, N * sizeof *in);
    hipMalloc(&out, N * sizeof *out);
    hipMalloc(&cells, N * sizeof *cells);
    hipHostMalloc(&pinned, N * sizeof *pinned);
    hipMemset(in, 0, N * sizeof *in);
    hipMemset(cells, 0, N * sizeof *cells);
    launch<<<1, 64>>>(out);
    memory<<<N / BLOCK, BLOCK>>>(out, in);
    dispatch<<<N / 64, 64>>>(out, in);
    link_<<<N / BLOCK, BLOCK>>>(pinned, in);
    latency<<<8, 256>>>(out, in);
    l2<<<N / BLOCK, BLOCK>>>(out, in);
    atomics<<<N / BLOCK, BLOCK>>>(cells);
    atomics_cured<<<N / BLOCK, BLOCK>>>(cells);
    arithmetic<<<N / BLOCK, BLOCK>>>(out, in);
    shared_memory<<<N / BLOCK, BLOCK>>>(out, 32);
    shared_memory_cured<<<N / BLOCK, BLOCK>>>(out, 1);
    hipDeviceSynchronize();
    hipHostFree(pinned);
    hipFree(cells);
    hipFree(out);
    hipFree(in);
}
