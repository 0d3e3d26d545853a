/* What table/integer.def computes with. */
#include "simulator/isa/saturate.h"
#include "simulator/isa/source.h"

/* Carries come from the top bits, since older CPUs cannot compare unsigned vectors. */
ALWAYS_INLINE uint32_t add(uint32_t a, uint32_t b, uint32_t carry_in, uint32_t clamp,
                           uint32_t *carry) {
    uint32_t sum = a + b + carry_in;
    *carry = ((a & b) | ((a | b) & ~sum)) >> 31;
    return sum | (-*carry & -clamp);
}

ALWAYS_INLINE uint32_t subtract(uint32_t a, uint32_t b, uint32_t borrow_in, uint32_t clamp,
                                uint32_t *borrow) {
    uint32_t difference = a - b - borrow_in;
    *borrow = ((~a & b) | ((~a | b) & difference)) >> 31;
    return difference & ~(-*borrow & -clamp);
}

/* The strict build makes one of these for each signed sum, so it keeps to 32 bits. */
ALWAYS_INLINE uint32_t add_signed(uint32_t a, uint32_t b, uint32_t clamp) {
    uint32_t sum = a + b, overflows = -(((a ^ sum) & (b ^ sum)) >> 31) & -clamp;
    return (sum & ~overflows) | ((INT32_MAX + (a >> 31)) & overflows);
}

ALWAYS_INLINE uint32_t u24(uint32_t value) {
    return value & 0xffffff;
}

ALWAYS_INLINE int32_t i24(int32_t value) {
    return bits_signed_field((uint32_t)value, 0, 24);
}

ALWAYS_INLINE uint32_t multiply_add_u24(uint32_t a, uint32_t b, uint32_t c, uint32_t clamp) {
    return to_u32((uint64_t)u24(a) * u24(b) + c, clamp);
}

ALWAYS_INLINE int32_t multiply_add_i24(int32_t a, int32_t b, int32_t c, uint32_t clamp) {
    return to_i32((int64_t)i24(a) * i24(b) + c, clamp);
}

/* The high dword of a signed product, from that of the unsigned one. */
ALWAYS_INLINE uint32_t signed_upper(uint32_t a, uint32_t b, uint32_t upper) {
    return upper - (b & -(a >> 31)) - (a & -(b >> 31));
}

ALWAYS_INLINE value_WORDS add_wide(uint32_t low, uint32_t high, value_WORDS c, uint32_t *carry) {
    low = add(low, c.low, 0, 0, carry);
    return (value_WORDS){low, add(high, c.high, *carry, 0, carry)};
}

/* The flag is the sign of the 65-bit sum. */
ALWAYS_INLINE value_WORDS add_wide_signed(uint32_t low, uint32_t high, value_WORDS c,
                                          uint32_t *sign) {
    value_WORDS sum = add_wide(low, high, c, sign);
    *sign ^= (high ^ c.high) >> 31;
    return sum;
}

/* The low dword of high:low >> count, for a count below 32. */
ALWAYS_INLINE uint32_t funnel_right(uint32_t high, uint32_t low, uint32_t count) {
    return low >> count | high << 1 << (31 - count);
}

ALWAYS_INLINE value_WORDS shift_left_wide(value_WORDS value, uint32_t count) {
    uint32_t low = value.low << (count & 31);
    uint32_t high = value.high << (count & 31) | value.low >> 1 >> (~count & 31);
    return (value_WORDS){count & 32 ? 0 : low, count & 32 ? low : high};
}

ALWAYS_INLINE value_WORDS shift_right_wide(value_WORDS value, uint32_t count) {
    uint32_t low = funnel_right(value.high, value.low, count & 31);
    uint32_t high = value.high >> (count & 31);
    return (value_WORDS){count & 32 ? high : low, count & 32 ? 0 : high};
}

ALWAYS_INLINE value_WORDS shift_right_signed(value_WORDS value, uint32_t count) {
    uint32_t sign = -(value.high >> 31);
    value = shift_right_wide((value_WORDS){value.low ^ sign, value.high ^ sign}, count);
    return (value_WORDS){value.low ^ sign, value.high ^ sign};
}

ALWAYS_INLINE uint32_t ones(uint32_t count) {
    return (1U << (count & 31)) - 1;
}

ALWAYS_INLINE int32_t sign_extended(uint32_t value, int32_t width) {
    uint32_t sign = 1U << (width & 31) >> 1;
    return (int32_t)(((value & ones((uint32_t)width)) ^ sign) - sign);
}

/* Selectors 8 to 11 spread the sign of a short, 12 gives zeros and the rest give ones. */
ALWAYS_INLINE uint32_t selected_byte(uint32_t high, uint32_t low, uint32_t selector) {
    uint32_t byte = (selector & 4 ? high : low) >> 8 * (selector & 3);
    uint32_t sign = -((selector & 2 ? high : low) >> (15 + 16 * (selector & 1)) & 1);
    uint32_t beyond = selector < 12 ? sign : selector == 12 ? 0 : 0xff;
    return (selector < 8 ? byte : beyond) & 0xff;
}

ALWAYS_INLINE uint32_t permute_bytes(uint32_t high, uint32_t low, uint32_t selectors) {
    uint32_t result = 0;
#pragma GCC unroll 4
    for (unsigned at = 0; at < 32; at += 8)
        result |= selected_byte(high, low, selectors >> at & 0xff) << at;
    return result;
}

/* The lowest bit of each byte of `rounding` says whether to round that average up. */
ALWAYS_INLINE uint32_t average_bytes(uint32_t a, uint32_t b, uint32_t rounding) {
    return (a & b) + ((a ^ b) >> 1 & 0x7f7f7f7f) + ((a ^ b) & rounding & 0x01010101);
}

/* The sum of absolute differences. A masked one leaves out places where the reference is zero. */
ALWAYS_INLINE uint32_t differences(uint32_t value, uint32_t reference, unsigned width,
                                   bool masked) {
    uint32_t sum = 0;
#pragma GCC unroll 4
    for (unsigned at = 0; at < 32; at += width) {
        uint32_t a = bits_field(value, at, width), b = bits_field(reference, at, width);
        sum += masked && !b ? 0 : GREATER(a, b) - LESSER(a, b);
    }
    return sum;
}

static uint64_t sliding_differences(uint64_t bytes, uint32_t reference, uint64_t sums,
                                    bool masked) {
    uint64_t result = 0;
    for (unsigned i = 0; i < 4; i++) {
        uint32_t sum = differences((uint32_t)(bytes >> 8 * i), reference, 8, masked);
        result |= ((sum + (sums >> 16 * i)) & 0xffff) << 16 * i;
    }
    return result;
}

#define FAMILY integer_opcodes
#define FAMILY_TABLE "simulator/isa/table/integer.def"
#include "simulator/isa/family.h"
