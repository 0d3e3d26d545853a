// A pipeline of two chunks, with a stream for each stage and a pinned buffer of its own.
#include <hip/hip_runtime.h>

#include <cstring>

__global__ void squash(float *x, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        x[i] = x[i] / (1 + fabsf(x[i]));
}

void soften(float *x, int n) {
    float *pinned, *d_x;
    hipHostMalloc(&pinned, n * sizeof(float));
    hipMalloc(&d_x, n * sizeof(float));
    memcpy(pinned, x, n * sizeof(float));
    hipStream_t in, compute, out;
    for (hipStream_t *stream : {&in, &compute, &out})
        hipStreamCreateWithFlags(stream, hipStreamNonBlocking);
    hipEvent_t done;
    hipEventCreateWithFlags(&done, hipEventDisableTiming);
    for (int c = 0; c < 2; c++) {
        int first = c * n / 2, count = (c + 1) * n / 2 - first;
        if (count == 0)
            continue;
        size_t part = count * sizeof(float);
        hipMemcpyAsync(d_x + first, pinned + first, part, hipMemcpyHostToDevice, in);
        hipEventRecord(done, in);
        hipStreamWaitEvent(compute, done, 0);
        squash<<<(count + 127) / 128, 128, 0, compute>>>(d_x + first, count);
        hipEventRecord(done, compute);
        hipStreamWaitEvent(out, done, 0);
        hipMemcpyAsync(pinned + first, d_x + first, part, hipMemcpyDeviceToHost, out);
    }
    hipStreamSynchronize(out);
    memcpy(x, pinned, n * sizeof(float));
    hipEventDestroy(done);
    for (hipStream_t stream : {in, compute, out})
        hipStreamDestroy(stream);
    hipHostFree(pinned);
    hipFree(d_x);
}
