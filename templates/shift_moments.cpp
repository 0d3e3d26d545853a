// Moves each of `count` expansions, of `terms` moments, by a distance of its own.
#include <hip/hip_runtime.h>

// TODO: do without this kernel and its tables.
__global__ void tabulate(const double *distance, double *tables, int count, int terms) {
    int thread = blockIdx.x * blockDim.x + threadIdx.x;
    if (thread >= count * terms)
        return;
    int expansion = thread / terms, i = thread % terms;

    for (int j = 0; j <= i; j++)
        tables[thread * terms + j] = pow(distance[expansion], i - j) / tgamma(i - j + 1.0);
}

__global__ void shift(const double *in, const double *tables, double *out, int count, int terms) {
    int thread = blockIdx.x * blockDim.x + threadIdx.x;
    if (thread >= count * terms)
        return;
    int expansion = thread / terms, i = thread % terms;

    double sum = 0;
    for (int j = 0; j <= i; j++)
        sum += tables[thread * terms + j] * in[expansion * terms + j];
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

    double *d_tables;
    hipMalloc(&d_tables, n * terms * sizeof(double));
    tabulate<<<blocks, 256>>>(d_distance, d_tables, count, terms);
    shift<<<blocks, 256>>>(d_in, d_tables, d_out, count, terms);
    hipFree(d_tables);

    hipMemcpy(out, d_out, n * sizeof(double), hipMemcpyDeviceToHost);
    hipFree(d_in);
    hipFree(d_distance);
    hipFree(d_out);
}

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <cmath>
#include <cstdio>
#include <vector>

int main() {
    const int count = 2, terms = 4;
    std::vector<double> in = {6, 0, 0, 0, 3, 1, 0, 2}, distance = {1, 2}, out(count * terms);
    std::vector<double> expected = {6, 6, 3, 1, 3, 7, 8, 8};
    shift_moments(in.data(), distance.data(), out.data(), count, terms);
    int wrong = 0;
    for (int i = 0; i < count * terms; i++)
        wrong += !(std::fabs(out[i] - expected[i]) < 1e-12);
    printf("%s\n", wrong ? "FAILED" : "PASSED");
    return wrong ? 1 : 0;
}
