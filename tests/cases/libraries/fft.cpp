// The real hipFFT, held to the sums that define the transform. rocFFT compiles its kernels with hiprtc.
#include "../device/frame.h"
#include <hipfft/hipfft.h>

#include <complex>

using Complex = std::complex<double>;
static Complex sample(size_t i) { return {(double)(i * i % 7) - 3, (double)(i * 5 % 11) - 5}; }

static Complex defined(Complex (*input)(size_t), int rows, int columns, int u, int v) {
    Complex sum = 0;
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < columns; c++)
            sum += input(r * columns + c) * std::polar(1.0, -2 * M_PI * (1.0 * u * r / rows + 1.0 * v * c / columns));
    return sum;
}

template <class T> static bool agrees(const Buffer<T> &out, Complex (*input)(size_t), int rows, int columns) {
    std::vector<T> got(out.n);
    hipMemcpy(got.data(), out.p, out.n * sizeof(T), hipMemcpyDeviceToHost);
    int kept = (int)out.n / rows;
    for (size_t i = 0; i < out.n; i++)
        if (!(abs(Complex(got[i].x, got[i].y) - defined(input, rows, columns, i / kept, i % kept)) <
              (sizeof(T) == 8 ? 1e-2 : 1e-8)))
            return printf("element %zu of %d x %d is wrong\n", i, rows, columns), false;
    return true;
}

static bool transforms_floats(int n) {
    Buffer<hipfftComplex> in(n, [](size_t i) { return hipfftComplex(sample(i).real(), sample(i).imag()); }), out(n);
    hipfftHandle plan;
    bool right = !hipfftPlan1d(&plan, n, HIPFFT_C2C, 1) && !hipfftExecC2C(plan, in.p, out.p, HIPFFT_FORWARD) &&
                 agrees(out, sample, 1, n);
    hipfftDestroy(plan);
    return right;
}

CASE(mixed_radices) { return transforms_floats(360); }
CASE(prime_length) { return transforms_floats(131); }

CASE(real_doubles_in_two_dimensions) {
    const int rows = 12, columns = 15;
    Buffer<double> in(rows * columns, [](size_t i) { return sample(i).real(); });
    Buffer<hipfftDoubleComplex> out(rows * (columns / 2 + 1));
    hipfftHandle plan;
    bool right = !hipfftPlan2d(&plan, rows, columns, HIPFFT_D2Z) && !hipfftExecD2Z(plan, in.p, out.p) &&
                 agrees(out, [](size_t i) { return Complex(sample(i).real()); }, rows, columns);
    hipfftDestroy(plan);
    return right;
}
