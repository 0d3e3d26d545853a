// Follows the hares and the foxes of many islands through the years, in two streams.
#include <hip/hip_runtime.h>

__global__ void graze(const double *hares, const double *foxes, double *new_hares, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        new_hares[i] = hares[i] * (1.1 - 0.1 * foxes[i]);
}

__global__ void hunt(const double *hares, const double *foxes, double *new_foxes, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        new_foxes[i] = foxes[i] * (0.9 + 0.1 * hares[i]);
}

void populations(double *hares, double *foxes, int n, int years) {
    size_t bytes = n * sizeof(double);
    double *d_hares[2], *d_foxes[2]; // even years, odd years
    for (int k = 0; k < 2; k++) {
        hipMalloc(&d_hares[k], bytes);
        hipMalloc(&d_foxes[k], bytes);
    }
    hipMemcpy(d_hares[0], hares, bytes, hipMemcpyHostToDevice);
    hipMemcpy(d_foxes[0], foxes, bytes, hipMemcpyHostToDevice);
    hipStream_t a, b;
    hipStreamCreate(&a);
    hipStreamCreate(&b);
    hipEvent_t hares_done, foxes_done;
    hipEventCreate(&hares_done);
    hipEventCreate(&foxes_done);

    int blocks = (n + 255) / 256;
    for (int year = 0; year < years; year++) {
        int now = year % 2, next = 1 - now;
        graze<<<blocks, 256, 0, a>>>(d_hares[now], d_foxes[now], d_hares[next], n);
        hunt<<<blocks, 256, 0, b>>>(d_hares[now], d_foxes[now], d_foxes[next], n);
        hipEventRecord(hares_done, a);
        hipEventRecord(foxes_done, b);
        hipStreamWaitEvent(a, foxes_done, 0);
        hipStreamWaitEvent(b, hares_done, 0);
    }

    hipMemcpy(hares, d_hares[years % 2], bytes, hipMemcpyDeviceToHost);
    hipMemcpy(foxes, d_foxes[years % 2], bytes, hipMemcpyDeviceToHost);
    hipEventDestroy(hares_done);
    hipEventDestroy(foxes_done);
    hipStreamDestroy(a);
    hipStreamDestroy(b);
    for (int k = 0; k < 2; k++) {
        hipFree(d_hares[k]);
        hipFree(d_foxes[k]);
    }
}
