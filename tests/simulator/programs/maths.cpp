// Holds the device maths library against the host's, computed in long double. The limits, in units
// in the last place, are those of the OpenCL specification, which that library is written to meet.
//   maths SAMPLES
#include <hip/hip_runtime.h>

#include <cmath>
#include <cstdio>
#include <cstring>
#include <limits>
#include <random>
#include <vector>

using Exact = long double;
static int samples, failures;

template <typename T, typename Function>
__global__ void evaluate(Function function, const T *x, const T *y, T *results, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        results[i] = function(x[i], y[i]);
}

// Special values first, then in turn any bits at all, modest numbers, and numbers below one.
template <typename T> T argument(std::mt19937_64 &random, int i, int special) {
    using Limits = std::numeric_limits<T>;
    const T specials[] = {
        0, 1, 0.5, 3, Limits::infinity(), Limits::quiet_NaN(), Limits::max(), Limits::denorm_min()};
    if (i < 256)
        return special % 2 ? -specials[special / 2] : specials[special / 2];
    uint64_t bits = random();
    T value;
    memcpy(&value, &bits, sizeof value);
    if (i % 3 == 0 && value == value)
        return value;
    return std::uniform_real_distribution<T>(-1, 1)(random) * (i % 3 == 1 ? 40 : 1);
}

template <typename T> Exact error_in_ulps(T actual, Exact exact) {
    using Limits = std::numeric_limits<T>;
    if (actual == T(exact) || (std::isnan(actual) && std::isnan(exact)))
        return 0;
    if (!std::isfinite(actual) || !std::isfinite(exact))
        return INFINITY;
    int exponent = std::max(exact == 0 ? INT32_MIN : std::ilogb(exact), Limits::min_exponent - 1);
    return std::ldexp(std::fabs(actual - exact), Limits::digits - 1 - exponent);
}

// Errors below `slack` do not count: for functions whose documented error is absolute.
template <typename T, typename Function>
void check(const char *name, double limit, Function function, Exact (*exact)(Exact, Exact),
           double slack = 0) {
    std::mt19937_64 random(1);
    T *x, *y, *results;
    for (T **array : {&x, &y, &results})
        failures += hipMallocManaged(array, samples * sizeof(T)) != hipSuccess;
    for (int i = 0; i < samples; i++) {
        x[i] = argument<T>(random, i, i % 16);
        y[i] = argument<T>(random, i, i / 16);
    }
    evaluate<<<(samples + 255) / 256, 256>>>(function, x, y, results, samples);
    failures += hipDeviceSynchronize() != hipSuccess;
    Exact worst = 0;
    int at = 0;
    for (int i = 0; i < samples; i++) {
        Exact wanted = exact(x[i], y[i]), error = error_in_ulps(results[i], wanted);
        if (error > worst && !(std::fabs(results[i] - wanted) < slack))
            worst = error, at = i;
    }
    printf("%s, %zu bits: %.2Lf\n", name, 8 * sizeof(T), worst);
    if (worst > limit && ++failures)
        printf("  too far: %a and %a gave %a, not %La\n", x[at], y[at], results[at],
               exact(x[at], y[at]));
    for (T *array : {x, y, results})
        failures += hipFree(array) != hipSuccess;
}

#define CHECK(T, limit, on_device, on_host, ...)                               \
    check<T>(                                                                  \
        #on_device, limit, [] __device__(T x, T y) -> T { return on_device; }, \
        [](Exact x, Exact y) -> Exact { return on_host; }, ##__VA_ARGS__)
#define BOTH(limit, function, ...)                                           \
    CHECK(float, limit, function##f(__VA_ARGS__), function##l(__VA_ARGS__)); \
    CHECK(double, limit, function(__VA_ARGS__), function##l(__VA_ARGS__))

// Brings an argument into the range where a fast function has a documented error.
template <typename T> __host__ __device__ T within(T x, T low, T high) {
    return x >= low && x <= high ? x : high;
}

static void exact_functions() {
    CHECK(float, 0, x / y, float(x) / float(y));
    CHECK(double, 0, x / y, double(x) / double(y));
    CHECK(float, 0, fmaf(x, y, x), fmaf(x, y, x));
    CHECK(double, 0, fma(x, y, x), fma(double(x), double(y), double(x)));
    BOTH(0, fmod, x, y);
    BOTH(0, remainder, x, y);
    BOTH(0, round, x);
    BOTH(0, logb, x);
    BOTH(0, fmax, x, y);
    BOTH(0, ldexp, x, int(within<double>(y * 8, -2000, 2000)));
}

static void common_functions() {
    CHECK(float, 3, sqrtf(x), sqrtl(x));
    CHECK(double, 0, sqrt(x), sqrt(double(x)));
    CHECK(float, 2, rsqrtf(x), 1 / sqrtl(x));
    CHECK(double, 2, rsqrt(x), 1 / sqrtl(x));
    BOTH(3, exp, x);
    BOTH(3, log, x);
    BOTH(16, pow, x, y);
    BOTH(4, sin, x);
    BOTH(4, cos, x);
    BOTH(6, atan2, x, y);
    BOTH(5, tanh, x);
}

static void fast_functions() {
    CHECK(float, 32, __expf(within(x, -20.f, 20.f)), expl(within(x, -20.L, 20.L)));
    CHECK(float, 3, __logf(within(x, 0.01f, 1e30f)), logl(within<Exact>(x, 0.01f, 1e30f)), 0x1p-21);
    CHECK(float, 0, __sinf(within(x, -3.f, 3.f)), sinl(within(x, -3.L, 3.L)), 0x1p-20);
    CHECK(float, 0, __cosf(within(x, -3.f, 3.f)), cosl(within(x, -3.L, 3.L)), 0x1p-20);
    CHECK(float, 0, __saturatef(within(x, -9.f, 9.f)), fminl(fmaxl(within(x, -9.L, 9.L), 0), 1));
}

#ifdef ALL_FUNCTIONS
static void other_functions() {
    BOTH(3, exp2, x);
    BOTH(3, exp10, x);
    BOTH(3, expm1, x);
    BOTH(3, log2, x);
    BOTH(3, log10, x);
    BOTH(2, log1p, x);
    BOTH(2, cbrt, x);
    BOTH(4, hypot, x, y);
    BOTH(5, tan, x);
    BOTH(4, asin, x);
    BOTH(4, acos, x);
    BOTH(5, atan, x);
    BOTH(4, sinh, x);
    BOTH(4, cosh, x);
    BOTH(4, asinh, x);
    BOTH(4, acosh, x);
    BOTH(5, atanh, x);
    BOTH(16, erf, x);
    BOTH(16, erfc, x);
    BOTH(16, tgamma, within<double>(x, 0.5, 30));
    BOTH(16, lgamma, within<double>(x, 3, 0x1p100));
}
#endif

int main(int count, char **arguments) {
    samples = count > 1 ? atoi(arguments[1]) : 4096;
    exact_functions();
    common_functions();
    fast_functions();
#ifdef ALL_FUNCTIONS
    other_functions();
#endif
    puts(failures ? "inaccurate" : "accurate");
    return failures != 0;
}
