// Moves each of `count` expansions, of `terms` moments, by a distance of its own.
#include <hip/hip_runtime.h>

__global__ void shift(const double *in, const double *distance, double *out, int count, int terms) {
    int thread = blockIdx.x * blockDim.x + threadIdx.x;
    if (thread >= count * terms)
        return;
    int expansion = thread / terms, i = thread % terms;

    double d = distance[expansion], entry = 1, sum = 0;
    for (int k = 0; k <= i; k++) {
        sum += entry * in[thread - k];
        entry *= d / (k + 1);
    }
    out[thread] = sum;
}

void shift_moments(const double *in, const double *distance, double *out, int count, int terms) {
    int n = count * terms, blocks = (n + 255) / 256;
    double *d_in;
    hipMalloc(&d_in, n * sizeof(double));
    hipMemcpy(d_in, in, n * sizeof(double), hipMemcpyHostToDevice);
    double *d_distance;
    hipMalloc(&d_distance, count * sizeof(double));
    hipMemcpy(d_distance, distance, count * sizeof(double), hipMemcpyHostToDevice);
    double *d_out;
    hipMalloc(&d_out, n * sizeof(double));

    shift<<<blocks, 256>>>(d_in, d_distance, d_out, count, terms);

    hipMemcpy(out, d_out, n * sizeof(double), hipMemcpyDeviceToHost);
    hipFree(d_in);
    hipFree(d_distance);
    hipFree(d_out);
}
