// scaling NAME COUNT: a program that does one thing COUNT times. With no name, it lists them.
#include <hip/hip_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

enum { CHUNK = 256, BYTES = CHUNK * sizeof(float) };

static void check(hipError_t status) {
    if (status != hipSuccess)
        abort();
}

__global__ void add_one(float *x) {
    x[threadIdx.x] += 1;
}

__global__ void publish(float *x, unsigned *done, int count) {
    for (int i = blockIdx.x; i < count; i += gridDim.x) {
        x[i * CHUNK + threadIdx.x] = 1;
        __threadfence();
    }
    if (threadIdx.x == 0)
        atomicAdd(done, 1);
}

struct Chunks {
    float *host, *device;

    explicit Chunks(int count) {
        check(hipHostMalloc(&host, (size_t)count * BYTES));
        check(hipMalloc(&device, (size_t)count * BYTES));
        memset(host, 0, (size_t)count * BYTES);
    }
    ~Chunks() {
        check(hipHostFree(host));
        check(hipFree(device));
    }
    void work_on(int chunk, hipStream_t stream) const {
        float *here = host + chunk * CHUNK, *there = device + chunk * CHUNK;
        check(hipMemcpyAsync(there, here, BYTES, hipMemcpyHostToDevice, stream));
        add_one<<<1, CHUNK, 0, stream>>>(there);
        check(hipMemcpyAsync(here, there, BYTES, hipMemcpyDeviceToHost, stream));
    }
};

static void streams(int count) {
    Chunks chunks(count);
    std::vector<hipStream_t> all(count);
    for (int i = 0; i < count; i++) {
        check(hipStreamCreate(&all[i]));
        chunks.work_on(i, all[i]);
    }
    for (hipStream_t stream : all) {
        check(hipStreamSynchronize(stream));
        check(hipStreamDestroy(stream));
    }
}

static void events(int count) {
    Chunks chunks(count);
    hipStream_t stream;
    check(hipStreamCreate(&stream));
    std::vector<hipEvent_t> all(count);
    for (int i = 0; i < count; i++) {
        check(hipEventCreate(&all[i]));
        chunks.work_on(i, stream);
        check(hipEventRecord(all[i], stream));
    }
    for (hipEvent_t event : all) {
        check(hipEventSynchronize(event));
        check(hipEventDestroy(event));
    }
    check(hipStreamDestroy(stream));
}

// The host fills the next chunk while the last is in flight.
static void pinned_chunks(int count) {
    Chunks chunks(count);
    hipStream_t stream;
    check(hipStreamCreate(&stream));
    for (int i = 0; i < count; i++) {
        for (int j = 0; j < CHUNK; j += 32)
            chunks.host[i * CHUNK + j] = (float)j;
        chunks.work_on(i, stream);
    }
    check(hipStreamDestroy(stream));
}

// Half of them stay until the end.
static void allocations(int count) {
    std::vector<float *> kept(count);
    for (float *&small : kept) {
        float *large;
        check(hipMalloc(&large, 1 << 20));
        check(hipMalloc(&small, BYTES));
        check(hipMemset(small, 0, BYTES));
        add_one<<<1, CHUNK>>>(small);
        check(hipFree(large));
    }
    for (float *small : kept)
        check(hipFree(small));
}

static void fences(int count) {
    Chunks chunks(count);
    check(hipMemset(chunks.device, 0, BYTES));
    publish<<<2, CHUNK>>>(chunks.device + CHUNK, (unsigned *)chunks.device, count - 1);
}

int main(int argc, char **argv) {
#define ROW(name) \
    { #name, name }
    const struct {
        const char *name;
        void (*run)(int);
    } works[] = {ROW(streams), ROW(events), ROW(pinned_chunks), ROW(allocations), ROW(fences)};
    for (const auto &work : works) {
        if (argc < 3)
            puts(work.name);
        else if (strcmp(argv[1], work.name) == 0)
            work.run(atoi(argv[2]));
    }
}
