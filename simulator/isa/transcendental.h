/* The GPU's approximate functions. They are computed here in double precision, which is well inside
 * the hardware's error of one unit in the last place, and without libm, so that results are the
 * same on every machine. */
#ifndef SIMULATOR_ISA_TRANSCENDENTAL_H
#define SIMULATOR_ISA_TRANSCENDENTAL_H

#include "simulator/isa/floats.h"

ALWAYS_INLINE float approximate_exp2(float value) {
    float bounded = f32_pick(f32_abs(value) < 200, value, copysignf(200, value));
    float whole = rintf(bounded);
    double x = (double)(bounded - whole) * M_LN2, sum = 1;
#pragma GCC unroll 16
    for (int n = 9; n > 0; n--)
        sum = 1 + sum * (x * (1.0 / n));
    return f32_pick(value != value, f32_quiet(value), (float)(sum * f64_power((int32_t)whole)));
}

/* With m near 1, log(m) is 2 atanh((m - 1) / (m + 1)). */
ALWAYS_INLINE float approximate_log2(float value) {
    float fraction = f32_frexp_fraction(value);
    int32_t exponent = f32_frexp_exponent(value) - (fraction < (float)M_SQRT1_2);
    double m = f32_pick(fraction < (float)M_SQRT1_2, 2 * fraction, fraction);
    double x = (m - 1) / (m + 1), sum = 0;
#pragma GCC unroll 16
    for (int n = 13; n > 0; n -= 2)
        sum = 1.0 / n + sum * (x * x);
    float result = (float)(exponent + 2 * M_LOG2E * x * sum);
    result = f32_pick(value < INFINITY, result, f32_quiet(value));
    return f32_pick(value == 0, -INFINITY, f32_pick(value < 0, -NAN, result));
}

/* For at most a quarter of a turn either way. */
ALWAYS_INLINE float sine_series(double turns) {
    double x = 2 * M_PI * turns, sum = 1;
#pragma GCC unroll 16
    for (int n = 15; n > 1; n -= 2)
        sum = 1 - sum * (x * x * (1.0 / (n * (n - 1))));
    return (float)(x * sum);
}

ALWAYS_INLINE float approximate_sin(float turns) {
    float part = turns - rintf(turns);
    float folded = f32_pick(f32_abs(part) > 0.25F, copysignf(0.5F, part) - part, part);
    return f32_pick(turns == 0, turns, sine_series(folded));
}

ALWAYS_INLINE float approximate_cos(float turns) {
    return sine_series(0.25 - f32_abs(turns - rintf(turns)));
}

ALWAYS_INLINE float approximate_rsqrt(float value) {
    return (float)(1 / sqrt((double)value));
}

#endif
