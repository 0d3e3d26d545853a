// A complex type of its own, whose operators clash with nobody.
#include <hip/hip_runtime.h>

struct Complex {
    double re, im;
};

__device__ Complex operator+(Complex a, Complex b) {
    return {a.re + b.re, a.im + b.im};
}

__device__ Complex operator*(Complex a, Complex b) {
    return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

const int TERMS = 4;
__constant__ Complex couplings[TERMS];

__global__ void weigh(const double *re, const double *im, double *weight, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    Complex z = {re[i], im[i]};
    Complex a = couplings[TERMS - 1];
    for (int k = TERMS - 2; k >= 0; k--)
        a = a * z + couplings[k];
    weight[i] = a.re * a.re + a.im * a.im;
}

// parts holds the real and the imaginary part of each coupling in turn.
void event_weights(const double *parts, const double *re, const double *im, double *weight, int n) {
    hipMemcpyToSymbol(HIP_SYMBOL(couplings), parts, TERMS * sizeof(Complex));
    size_t bytes = n * sizeof(double);
    double *d_re, *d_im, *d_weight;
    hipMalloc(&d_re, bytes);
    hipMalloc(&d_im, bytes);
    hipMalloc(&d_weight, bytes);
    hipMemcpy(d_re, re, bytes, hipMemcpyHostToDevice);
    hipMemcpy(d_im, im, bytes, hipMemcpyHostToDevice);
    weigh<<<(n + 255) / 256, 256>>>(d_re, d_im, d_weight, n);
    hipMemcpy(weight, d_weight, bytes, hipMemcpyDeviceToHost);
    hipFree(d_re);
    hipFree(d_im);
    hipFree(d_weight);
}
