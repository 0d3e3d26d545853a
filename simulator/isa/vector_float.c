/* What table/float.def computes with. */
#include "simulator/isa/source.h"
#include "simulator/isa/transcendental.h"

/* Only the last multiplication may round, so the fraction is scaled in two halves. */
ALWAYS_INLINE double f64_ldexp(double value, int32_t exponent) {
    int32_t total = BOUNDED(exponent, -4000, 4000) + f64_frexp_exponent(value);
    total = BOUNDED(total, -1100, 1100);
    return f64_frexp_fraction(value) * f64_power(total >> 1) * f64_power(total - (total >> 1));
}

/* The quotient's last correction, which also undoes a scaling of one side of the division. The
 * scaled quotient `c` shows which way that went. The result is rounded only once. */
ALWAYS_INLINE float f32_divide_fma(float a, float b, float c, uint32_t rescale) {
    double scale = f32_abs(c) >= 1 ? 0x1p64 : 0x1p-64;
    return rescale ? (float)(((double)a * b + c) * scale) : fmaf(a, b, c);
}

ALWAYS_INLINE double f64_divide_fma(double a, double b, double c, uint32_t rescale) {
    double sum = fma(a, b, c), error = fma(a, b, c - sum);
    double small = sum * 0x1p-128, dropped = sum - small * 0x1p128;
    /* If the sum fell midway between two denormals, its own error breaks the tie. */
    bool misrounded = (f64_abs(dropped) == 0x1p-947) & (copysign(1, dropped) * error > 0);
    small = misrounded ? (sum + dropped) * 0x1p-128 : small;
    double scaled = f64_abs(c) >= 1 ? sum * 0x1p128 : small;
    return rescale ? scaled : sum;
}

/* 53 bits of 2/pi, placed where they matter for reducing `angle`. The hardware holds 1201. */
static double two_over_pi_segment(double angle, unsigned segment) {
    static const uint64_t two_over_pi[] = {
        0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561,
        0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484,
        0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f,
        0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d, 0x7527bac7ebe5f17b,
        0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b0000, 0,
    };
    int exponent = f64_exponent(angle);
    int shift = 53 * (int)segment + GREATER(exponent - 1077, 0);
    if (shift > 1200)
        return 0;
    const uint64_t *words = &two_over_pi[shift / 64];
    uint64_t bits = (words[0] << shift % 64 | words[1] >> 1 >> (63 - shift % 64)) >> 11;
    int scale = -53 - shift + (exponent >= 1968 ? 128 : 0);
    int too_small = BOUNDED(-1074 - scale, 0, 63);
    return f64_ldexp((double)(bits >> too_small << too_small), scale);
}

ALWAYS_INLINE uint32_t with_byte(uint32_t bytes, uint32_t which, float value) {
    uint32_t shift = 8 * (which & 3), byte = f32_to_unsigned(rintf(value));
    return (bytes & ~(0xffU << shift)) | LESSER(byte, 255) << shift;
}

#define FAMILY float_opcodes
#define FAMILY_TABLE "simulator/isa/table/float.def"
#include "simulator/isa/family.h"
