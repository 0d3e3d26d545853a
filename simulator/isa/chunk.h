/* A chunk is as many lanes as one of the CPU's vector registers holds. Handlers work through their
 * operands a chunk at a time, so that a scalar source costs one chunk and not 64 lanes. */
#ifndef SIMULATOR_ISA_CHUNK_H
#define SIMULATOR_ISA_CHUNK_H

#include "simulator/isa/floats.h"
#include "simulator/isa/lanes.h"
#include "simulator/isa/opcode.h"
#include "simulator/isa/operand.h"

#if defined(__AVX512DQ__)
enum { CHUNK = 16 };
#elif defined(__AVX2__)
enum { CHUNK = 8 };
#else
enum { CHUNK = 4 };
#endif

typedef uint32_t chunk_vector __attribute__((vector_size(CHUNK * sizeof(uint32_t))));

union chunk {
    chunk_vector whole;
    uint32_t lane[CHUNK];
};

/* The lanes whose top bit is set. */
ALWAYS_INLINE lane_mask chunk_to_mask(chunk_vector chunk) {
#if defined(__AVX512DQ__)
    return _mm512_movepi32_mask((__m512i)chunk);
#elif defined(__AVX2__)
    return (unsigned)_mm256_movemask_ps((__m256)chunk);
#else
    return (unsigned)_mm_movemask_ps((__m128)chunk);
#endif
}

struct chunk_source {
    const uint32_t *low, *high; /* the present chunk of each dword */
    size_t step;                /* 0 if every chunk is the same */
    lane_mask mask;
};

ALWAYS_INLINE uint32_t *operand_lanes(struct registers *registers, const struct operand *operand) {
    return operand->kind == OPERAND_VECTOR ? (uint32_t *)registers->vgpr + operand->index * LANES
                                           : operand->lanes;
}

/* `spare` must last as long as the source does. */
ALWAYS_INLINE struct chunk_source source_open(struct registers *registers,
                                              const struct instruction *instruction, unsigned which,
                                              enum value_type type, union chunk spare[2]) {
    const struct operand *operand = &instruction->src[which];
    struct chunk_source source = {spare[0].lane, spare[1].lane, 0, 0};
    if (type == TYPE_NONE)
        return source;
    if (type == TYPE_MASK) {
        source.mask = operand_pair(registers, operand);
    } else if (operand->kind == OPERAND_VECTOR || operand->kind == OPERAND_STAGED) {
        source.low = operand_lanes(registers, operand);
        source.high = source.low + LANES;
        source.step = CHUNK;
    } else {
        const uint32_t *dwords = operand_bytes(registers, operand);
        spare[0].whole = (chunk_vector){0} + dwords[0];
        if (type_dwords(type) == 2)
            spare[1].whole = (chunk_vector){0} + dwords[1];
    }
    if (type == TYPE_F32X2) {
        const uint32_t *low = source.low, *high = source.high;
        source.low = instruction->modifiers.op_sel >> which & 1 ? high : low;
        source.high = instruction->modifiers.op_sel_hi >> which & 1 ? high : low;
    }
    return source;
}

ALWAYS_INLINE void source_advance(struct chunk_source *source) {
    source->low += source->step;
    source->high += source->step;
    source->mask >>= CHUNK;
}

/* For each type of the table: what a lane's value is in C, how it is read, and its two dwords. */
#define LANE_TYPE(TYPE, c_type, from_dwords, low_dword, high_dword)                     \
    typedef c_type value_##TYPE;                                                        \
    ALWAYS_INLINE value_##TYPE read_##TYPE(struct chunk_source source, unsigned lane) { \
        (void)source, (void)lane;                                                       \
        return from_dwords;                                                             \
    }                                                                                   \
    ALWAYS_INLINE uint32_t low_##TYPE(value_##TYPE value) {                             \
        return low_dword;                                                               \
    }                                                                                   \
    ALWAYS_INLINE uint32_t high_##TYPE(value_##TYPE value) {                            \
        (void)value;                                                                    \
        return high_dword;                                                              \
    }
#define LOW source.low[lane]
#define HIGH source.high[lane]
#define BOTH ((uint64_t)HIGH << 32 | LOW)
#define PAIR_OF(TYPE, low, high) ((value_##TYPE){low, high})

struct unsigned_pair {
    uint32_t low, high;
};
struct signed_pair {
    int32_t low, high;
};
struct float_pair {
    float low, high;
};

static const uint32_t lane_bits[16] = {1,   2,   4,    8,    16,   32,   64,    128,
                                       256, 512, 1024, 2048, 4096, 8192, 16384, 32768};

LANE_TYPE(NONE, uint32_t, 0, value, 0)
LANE_TYPE(MASK, uint32_t, ((uint32_t)source.mask & lane_bits[lane]) != 0, value, 0)
LANE_TYPE(U16, uint32_t, LOW & 0xffff, value & 0xffff, 0)
LANE_TYPE(I16, int32_t, bits_signed_field(LOW, 0, 16), value & 0xffff, 0)
LANE_TYPE(F16, float, f16_from_bits(LOW), f16_bits(value), 0)
LANE_TYPE(U32, uint32_t, LOW, value, 0)
LANE_TYPE(I32, int32_t, (int32_t)LOW, (uint32_t)value, 0)
LANE_TYPE(F32, float, f32_from_bits(LOW), f32_bits(value), 0)
LANE_TYPE(U64, uint64_t, BOTH, (uint32_t)value, value >> 32)
LANE_TYPE(I64, int64_t, (int64_t)BOTH, (uint32_t)value, (uint64_t)value >> 32)
LANE_TYPE(F64, double, f64_from_bits(BOTH), (uint32_t)f64_bits(value), f64_bits(value) >> 32)
LANE_TYPE(WORDS, struct unsigned_pair, PAIR_OF(WORDS, LOW, HIGH), value.low, value.high)
LANE_TYPE(U16X2, struct unsigned_pair, PAIR_OF(U16X2, LOW & 0xffff, LOW >> 16),
          low_U16(value.low) | value.high << 16, 0)
LANE_TYPE(I16X2, struct signed_pair, PAIR_OF(I16X2, read_I16(source, lane), (int32_t)LOW >> 16),
          low_I16(value.low) | (uint32_t)value.high << 16, 0)
LANE_TYPE(F16X2, struct float_pair, PAIR_OF(F16X2, f16_from_bits(LOW), f16_from_bits(LOW >> 16)),
          f16_bits(value.low) | f16_bits(value.high) << 16, 0)
LANE_TYPE(F32X2, struct float_pair, PAIR_OF(F32X2, f32_from_bits(LOW), f32_from_bits(HIGH)),
          f32_bits(value.low), f32_bits(value.high))

#undef LOW
#undef HIGH
#undef BOTH

#endif
