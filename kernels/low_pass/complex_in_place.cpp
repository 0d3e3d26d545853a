// One complex plan for both directions. Bin length - k is then the mirror of bin k.
#include <cstdio>
#include <cstdlib>
#include <hip/hip_runtime.h>
#include <hipfft/hipfft.h>
#include <vector>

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

__global__ void cut(hipfftComplex *data, int length, int highest) {
    hipfftComplex *row = data + blockIdx.x * length;
    for (int k = threadIdx.x; k < length; k += blockDim.x) {
        bool kept = k <= highest || length - k <= highest;
        row[k].x = kept ? row[k].x / length : 0;
        row[k].y = kept ? row[k].y / length : 0;
    }
}

void low_pass(float *signals, int count, int length, int highest) {
    int n = count * length;
    std::vector<float> pairs(2 * n);
    for (int i = 0; i < n; i++)
        pairs[2 * i] = signals[i];
    hipfftComplex *data;
    hipfftHandle plan;
    CHECK(hipMalloc(&data, n * sizeof *data));
    CHECK(hipMemcpy(data, pairs.data(), n * sizeof *data, hipMemcpyHostToDevice));
    CHECK_FFT(hipfftPlan1d(&plan, length, HIPFFT_C2C, count));
    CHECK_FFT(hipfftExecC2C(plan, data, data, HIPFFT_FORWARD));
    cut<<<count, 64>>>(data, length, highest);
    CHECK(hipGetLastError());
    CHECK_FFT(hipfftExecC2C(plan, data, data, HIPFFT_BACKWARD));
    CHECK(hipMemcpy(pairs.data(), data, n * sizeof *data, hipMemcpyDeviceToHost));
    for (int i = 0; i < n; i++)
        signals[i] = pairs[2 * i];
    CHECK_FFT(hipfftDestroy(plan));
    CHECK(hipFree(data));
}
