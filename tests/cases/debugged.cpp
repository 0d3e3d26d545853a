// Parameters, members, arrays and a call, for the debugger. It reads its factor from its input.
#include <cstdio>
#include <hip/hip_runtime.h>

struct Range {
    int low, high;
};

__device__ float weigh(float value, Range range) {
    float span = range.high - range.low;
    return value * span;
}

__global__ void fill(float *out, float factor, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float *mine = out + i;
    float parts[2] = {factor, float(i)};
    if (i < n)
        *mine = weigh(parts[0] * parts[1], Range{1, 3});
}

int main() {
    float factor = 0, last, *out;
    scanf("%f", &factor);
    hipMalloc(&out, 1000 * sizeof *out);
    fill<<<8, 128>>>(out, factor, 1000);
    hipMemcpy(&last, out + 999, sizeof last, hipMemcpyDeviceToHost);
    printf("last is %g\n", last);
    hipFree(out);
}
