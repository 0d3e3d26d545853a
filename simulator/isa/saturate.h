/* Narrowing an exact integer result. It wraps unless the instruction says to clamp. */
#ifndef SIMULATOR_ISA_SATURATE_H
#define SIMULATOR_ISA_SATURATE_H

#include "simulator/isa/bits.h"

ALWAYS_INLINE uint32_t to_u16(uint32_t exact, uint32_t clamp) {
    return LESSER(exact, clamp ? UINT16_MAX : UINT32_MAX);
}

ALWAYS_INLINE int32_t to_i16(int32_t exact, uint32_t clamp) {
    int32_t most = clamp ? INT16_MAX : INT32_MAX;
    return BOUNDED(exact, ~most, most);
}

ALWAYS_INLINE uint32_t difference_u16(uint32_t a, uint32_t b, uint32_t clamp) {
    return (uint32_t)GREATER((int32_t)(a - b), clamp ? 0 : INT32_MIN);
}

ALWAYS_INLINE uint32_t to_u32(uint64_t exact, uint32_t clamp) {
    return (uint32_t)exact | (exact >> 32 ? -clamp : 0);
}

ALWAYS_INLINE int32_t to_i32(int64_t exact, uint32_t clamp) {
    int64_t most = clamp ? INT32_MAX : INT64_MAX;
    return (int32_t)BOUNDED(exact, ~most, most);
}

#endif
