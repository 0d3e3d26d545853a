/* What table/packed.def computes with. */
#include "simulator/isa/saturate.h"
#include "simulator/isa/source.h"

/* This generation flushes the denormals of dot products. */
ALWAYS_INLINE float dot_halves(value_F16X2 a, value_F16X2 b, float c) {
    double low = f16_flush(a.low) * f16_flush(b.low), high = f16_flush(a.high) * f16_flush(b.high);
    return f32_flush((float)(low + high + f32_flush(c)));
}

ALWAYS_INLINE int32_t dot(uint32_t a, uint32_t b, unsigned width, bool is_signed) {
    int32_t sum = 0;
#pragma GCC unroll 8
    for (unsigned at = 0; at < 32; at += width)
        sum += is_signed ? bits_signed_field(a, at, width) * bits_signed_field(b, at, width)
                         : (int32_t)(bits_field(a, at, width) * bits_field(b, at, width));
    return sum;
}

#define FAMILY packed_opcodes
#define FAMILY_TABLE "simulator/isa/table/packed.def"
#include "simulator/isa/family.h"
