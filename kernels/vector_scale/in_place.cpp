// One buffer, and a small grid whose threads each take many elements.
#include <hip/hip_runtime.h>

__global__ void scale(double *data, double alpha, size_t n) {
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        data[i] *= alpha;
}

void vector_scale(const double *input, double *result, double alpha, int n) {
    double *data;
    hipMalloc(&data, n * sizeof *data);
    hipMemcpy(data, input, n * sizeof *data, hipMemcpyHostToDevice);
    scale<<<8, 128>>>(data, alpha, n);
    hipMemcpy(result, data, n * sizeof *data, hipMemcpyDeviceToHost);
    hipFree(data);
}
