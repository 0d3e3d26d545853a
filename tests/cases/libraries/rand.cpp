// hipRAND, whose numbers are held to their distributions and to their seed.
#include "../device/frame.h"
#include <hiprand/hiprand.h>
#include <hiprand/hiprand_kernel.h>

#include <cmath>

static bool has_moments(const Buffer<float> &numbers, double mean, double variance) {
    std::vector<float> host(numbers.n);
    hipMemcpy(host.data(), numbers.p, numbers.n * sizeof(float), hipMemcpyDeviceToHost);
    double sum = 0, squares = 0;
    for (float number : host) sum += number, squares += (number - mean) * (number - mean);
    return fabs(sum / numbers.n - mean) < 0.04 && fabs(squares / numbers.n / variance - 1) < 0.06;
}

static bool generates(const Buffer<float> &numbers, bool normal) {
    hiprandGenerator_t generator;
    return !hiprandCreateGenerator(&generator, HIPRAND_RNG_PSEUDO_PHILOX4_32_10) &&
           !hiprandSetPseudoRandomGeneratorSeed(generator, 5) &&
           !(normal ? hiprandGenerateNormal(generator, numbers.p, numbers.n, 2, 1)
                    : hiprandGenerateUniform(generator, numbers.p, numbers.n)) &&
           !hipDeviceSynchronize() && !hiprandDestroyGenerator(generator);
}

CASE(from_the_host) {
    Buffer<float> uniform(10007), again(10007), normal(10006);
    return generates(uniform, false) && generates(again, false) && generates(normal, true) &&
           has_moments(uniform, 0.5, 1.0 / 12) && has_moments(normal, 2, 1) && uniform[10006] == again[10006];
}

__global__ void draw(float *numbers, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    hiprandStatePhilox4_32_10_t state;
    hiprand_init(5, i, 0, &state);
    if (i < n) numbers[i] = hiprand_uniform(&state);
}

CASE(in_a_kernel) {
    Buffer<float> numbers(10007);
    draw<<<40, 256>>>(numbers.p, 10007);
    return has_moments(numbers, 0.5, 1.0 / 12);
}
