/* Integer and bit arithmetic that scalar and vector instructions share. */
#ifndef SIMULATOR_ISA_BITS_H
#define SIMULATOR_ISA_BITS_H

#include <stdbool.h>
#include <stdint.h>

#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define USUALLY(condition) __builtin_expect(!!(condition), 1)
#define RARELY(condition) __builtin_expect(!!(condition), 0)

#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define GREATER(a, b) ((a) > (b) ? (a) : (b))
#define BOUNDED(value, least, most) LESSER(GREATER(value, least), most)
#define MEDIAN(a, b, c) GREATER(LESSER(a, b), LESSER(GREATER(a, b), c))

/* Both take a width of 1 to 32 that fits above `first`. */
ALWAYS_INLINE uint32_t bits_field(uint32_t value, unsigned first, unsigned width) {
    return value << (32 - first - width) >> (32 - width);
}

ALWAYS_INLINE int32_t bits_signed_field(uint32_t value, unsigned first, unsigned width) {
    return (int32_t)(value << (32 - first - width)) >> (32 - width);
}

ALWAYS_INLINE uint32_t bits_reverse(uint32_t value) {
    value = (value & 0x55555555) << 1 | (value >> 1 & 0x55555555);
    value = (value & 0x33333333) << 2 | (value >> 2 & 0x33333333);
    value = (value & 0x0f0f0f0f) << 4 | (value >> 4 & 0x0f0f0f0f);
    return __builtin_bswap32(value);
}

/* Spelled out so that it vectorises. */
ALWAYS_INLINE uint32_t bits_count(uint32_t value) {
    value -= value >> 1 & 0x55555555;
    value = (value & 0x33333333) + (value >> 2 & 0x33333333);
    value = (value + (value >> 4)) & 0x0f0f0f0f;
    value += value >> 8;
    return (value + (value >> 16)) & 63;
}

/* A hash, in which every bit depends on all of the number's. */
ALWAYS_INLINE uint64_t bits_mix(uint64_t number) {
    number *= UINT64_C(0x9e3779b97f4a7c15);
    number = (number ^ number >> 32) * UINT64_C(0xd6e8feb86659fd93);
    return number ^ number >> 32;
}

/* The searches give -1 when there is no such bit. */
ALWAYS_INLINE int32_t bits_lowest_set(uint64_t value) {
    return value ? __builtin_ctzll(value) : -1;
}

ALWAYS_INLINE int32_t bits_leading_zeros(uint64_t value, int width) {
    return value ? __builtin_clzll(value) - (64 - width) : -1;
}

ALWAYS_INLINE int32_t bits_leading_signs(int64_t value, int width) {
    return bits_leading_zeros((uint64_t)(value < 0 ? ~value : value), width);
}

#endif
