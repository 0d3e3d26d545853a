/* Floating point as the GPU does it. A half is computed as a float and rounded when written. */
#ifndef SIMULATOR_ISA_FLOATS_H
#define SIMULATOR_ISA_FLOATS_H

#include "simulator/isa/bits.h"

#include <float.h>
#include <math.h>
#include <string.h>

#define FLOAT float
#define BITS uint32_t
#define NAMED(name) f32_##name
#define FRACTION_BITS 23
#define BIAS 127
#include "simulator/isa/float_template.h"

#define FLOAT double
#define BITS uint64_t
#define NAMED(name) f64_##name
#define FRACTION_BITS 52
#define BIAS 1023
#include "simulator/isa/float_template.h"

#define HALF_MIN 0x1p-14F
enum { HALF_INFINITY = 0x7c00, HALF_REBIAS = 127 - 15 };

/* Of the low 16 bits. A signalling NaN stays one. */
ALWAYS_INLINE float f16_from_bits(uint32_t half) {
    uint32_t size = half & 0x7fff, normal = (size << 13) + (HALF_REBIAS << 23);
    uint32_t finite = size < 0x400 ? f32_bits((float)(int32_t)size * 0x1p-24F) : normal;
    uint32_t bits = size >= HALF_INFINITY ? size << 13 | 0x7f800000 : finite;
    return f32_from_bits(bits | (half & 0x8000) << 16);
}

/* Cuts `size` down to a half of at most `most`, with the sign of `value`, or its NaN. */
ALWAYS_INLINE uint32_t f16_pack(float value, float size, uint32_t most) {
    uint32_t denormal = (uint32_t)(int32_t)(LESSER(size, HALF_MIN) * 0x1p24F);
    uint32_t normal = LESSER((f32_bits(size) >> 13) - (HALF_REBIAS << 10), most);
    uint32_t number = size < HALF_MIN ? denormal : normal;
    uint32_t nan = 0x7e00 | (f32_bits(value) >> 13 & 0x3ff);
    return (value != value ? nan : number) | (f32_bits(value) >> 16 & 0x8000);
}

/* Adding a number whose last place is the half's makes the CPU round, in its present mode. */
ALWAYS_INLINE uint32_t f16_bits(float value) {
    int32_t exponent = BOUNDED(f32_exponent(value) - 127, -14, 16);
    float shifter = copysignf(f32_power(exponent + 13), value);
    return f16_pack(value, f32_abs(value + shifter - shifter), HALF_INFINITY);
}

ALWAYS_INLINE uint32_t f16_bits_towards_zero(float value) {
    float size = f32_abs(value);
    return f16_pack(value, size, size == INFINITY ? HALF_INFINITY : HALF_INFINITY - 1);
}

ALWAYS_INLINE float f16_flush(float value) {
    return f32_flush_below(value, HALF_MIN);
}

/* An inexact result is made odd, so that rounding it again, to a half, is as good as once. */
ALWAYS_INLINE float f16_fma(float a, float b, float c) {
    float product = a * b, sum = product + c, from_c = sum - product;
    float error = (product - (sum - from_c)) + (c - from_c);
    uint32_t truncated = f32_bits(sum) - ((f32_bits(sum) ^ f32_bits(error)) >> 31);
    return f32_abs(error) > 0 ? f32_from_bits(truncated | 1) : sum;
}

/* The unfused multiply-adds know no denormals, whatever MODE says. */
ALWAYS_INLINE float f32_mad(float a, float b, float c) {
    return f32_flush(f32_flush(f32_flush(a) * f32_flush(b)) + f32_flush(c));
}

ALWAYS_INLINE float f16_rounded_and_flushed(float value) {
    return f16_flush(f16_from_bits(f16_bits(value)));
}

ALWAYS_INLINE float f16_mad(float a, float b, float c) {
    float product = f16_rounded_and_flushed(f16_flush(a) * f16_flush(b));
    return f16_rounded_and_flushed(product + f16_flush(c));
}

ALWAYS_INLINE float f32_min3(float a, float b, float c) {
    return f32_min(f32_min(a, b), c);
}

ALWAYS_INLINE float f32_max3(float a, float b, float c) {
    return f32_max(f32_max(a, b), c);
}

/* With a NaN among them it is the minimum. */
ALWAYS_INLINE float f32_median(float a, float b, float c) {
    float low = f32_min(a, b), median = f32_max(low, f32_min(f32_max(a, b), c));
    return f32_pick((a != a) | (b != b) | (c != c), f32_min(low, c), median);
}

ALWAYS_INLINE float f32_ldexp(float value, int32_t exponent) {
    return (float)(value * f64_power(BOUNDED(exponent, -400, 400)));
}

/* `difference` is value - floor(value), which may have rounded up to 1. */
#define FRACTION_BELOW(difference, most) ((difference) > (most) ? (most) : (difference))

/* To [-1, 1] or [0, 1], as a 16-bit fraction. */
ALWAYS_INLINE uint32_t f32_to_normalised(float value, bool is_signed) {
    int32_t most = is_signed ? INT16_MAX : UINT16_MAX, least = is_signed ? -most : 0;
    int32_t scaled = f64_to_signed(rint((double)value * most));
    return (uint32_t)BOUNDED(scaled, least, most) & 0xffff;
}

#endif
