// Takes the high frequencies out of many signals, with hipFFT.
#include <cstdio>
#include <cstdlib>
#include <hip/hip_runtime.h>
#include <hipfft/hipfft.h>

#define CHECK(call)                                                         \
    do {                                                                    \
        hipError_t status_ = (call);                                        \
        if (status_ != hipSuccess) {                                        \
            fprintf(stderr, "%s: %s\n", #call, hipGetErrorString(status_)); \
            exit(1);                                                        \
        }                                                                   \
    } while (0)

#define CHECK_FFT(call)                                             \
    do {                                                            \
        hipfftResult result_ = (call);                              \
        if (result_ != HIPFFT_SUCCESS) {                            \
            fprintf(stderr, "%s: error %d\n", #call, (int)result_); \
            exit(1);                                                \
        }                                                           \
    } while (0)

__global__ void filter(hipfftComplex *spectra, int total, int bins, int highest, float scale) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < total) {
        float factor = i % bins <= highest ? scale : 0.0f;
        spectra[i].x *= factor;
        spectra[i].y *= factor;
    }
}

void low_pass(float *signals, int count, int length, int highest) {
    int bins = length / 2 + 1, total = count * bins;
    size_t bytes = sizeof(float) * count * length;
    float *d_signals;
    hipfftComplex *d_spectra;
    CHECK(hipMalloc(&d_signals, bytes));
    CHECK(hipMalloc(&d_spectra, total * sizeof(hipfftComplex)));
    CHECK(hipMemcpy(d_signals, signals, bytes, hipMemcpyHostToDevice));

    hipfftHandle forward, back;
    CHECK_FFT(hipfftPlan1d(&forward, length, HIPFFT_R2C, count));
    CHECK_FFT(hipfftPlan1d(&back, length, HIPFFT_C2R, count));

    CHECK_FFT(hipfftExecR2C(forward, d_signals, d_spectra));
    filter<<<(total + 255) / 256, 256>>>(d_spectra, total, bins, highest, 1.0f / length);
    CHECK(hipGetLastError());
    CHECK_FFT(hipfftExecC2R(back, d_spectra, d_signals));
    CHECK(hipMemcpy(signals, d_signals, bytes, hipMemcpyDeviceToHost));

    CHECK_FFT(hipfftDestroy(forward));
    CHECK_FFT(hipfftDestroy(back));
    CHECK(hipFree(d_signals));
    CHECK(hipFree(d_spectra));
}
