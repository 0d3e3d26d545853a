// Weighs events by |A|^2, where the amplitude A is a polynomial in a complex number z.
// TODO: this is working CUDA. Port it.
#include <cuComplex.h>
#include <cuda_runtime.h>

typedef cuDoubleComplex Complex;

__host__ __device__ inline Complex operator+(const Complex &a, const Complex &b) {
    return cuCadd(a, b);
}

__host__ __device__ inline Complex operator*(const Complex &a, const Complex &b) {
    return cuCmul(a, b);
}

const int TERMS = 4;
__constant__ Complex couplings[TERMS];

__global__ void weigh(const double *re, const double *im, double *weight, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    Complex z = make_cuDoubleComplex(re[i], im[i]);
    Complex a = couplings[TERMS - 1];
    for (int k = TERMS - 2; k >= 0; k--)
        a = a * z + couplings[k];
    weight[i] = cuCreal(a * cuConj(a));
}

// parts holds the real and the imaginary part of each coupling in turn.
void event_weights(const double *parts, const double *re, const double *im, double *weight, int n) {
    cudaMemcpyToSymbol(couplings, parts, TERMS * sizeof(Complex));
    size_t bytes = n * sizeof(double);
    double *d_re, *d_im, *d_weight;
    cudaMalloc(&d_re, bytes);
    cudaMalloc(&d_im, bytes);
    cudaMalloc(&d_weight, bytes);
    cudaMemcpy(d_re, re, bytes, cudaMemcpyHostToDevice);
    cudaMemcpy(d_im, im, bytes, cudaMemcpyHostToDevice);
    weigh<<<(n + 255) / 256, 256>>>(d_re, d_im, d_weight, n);
    cudaMemcpy(weight, d_weight, bytes, cudaMemcpyDeviceToHost);
    cudaFree(d_re);
    cudaFree(d_im);
    cudaFree(d_weight);
}

// ---- main: a test of your own, for running this file by hand. A check ignores it. ----
#include <cmath>
#include <complex>
#include <cstdio>

int main() {
    const double parts[] = {1, 2, 0.5, -1, 0, 3, -2, 0.25}, re[] = {0.3, -1}, im[] = {0.7, 0.2};
    double weight[2];
    event_weights(parts, re, im, weight, 2);
    int wrong = 0;
    for (int i = 0; i < 2; i++) {
        std::complex<double> a = 0, z(re[i], im[i]);
        for (int k = TERMS - 1; k >= 0; k--)
            a = a * z + std::complex<double>(parts[2 * k], parts[2 * k + 1]);
        wrong += !(std::fabs(weight[i] - std::norm(a)) < 1e-10);
    }
    printf("%s\n", wrong ? "FAILED" : "PASSED");
    return wrong ? 1 : 0;
}
