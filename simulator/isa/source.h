/* How handlers read their sources and write their results: a chunk at a time, so that a scalar
 * source costs one chunk and not 64 lanes. */
#ifndef SIMULATOR_ISA_SOURCE_H
#define SIMULATOR_ISA_SOURCE_H

#include "simulator/isa/chunk.h"
#include "simulator/isa/floats.h"
#include "simulator/isa/opcode.h"
#include "simulator/isa/operand.h"

struct source {
    const union chunk *low, *high; /* the next chunk of each dword */
    size_t step;                   /* 0 if every chunk is the same */
    lane_mask mask;
};

/* One chunk of an operand. Its type says which members count. */
struct values {
    union chunk low, high;
    union wide_chunk wide;
    uint32_t mask;
};

ALWAYS_INLINE bool type_is_wide(enum value_type type) {
    return type == TYPE_U64 || type == TYPE_F64;
}

ALWAYS_INLINE union chunk *register_chunks(struct registers *registers,
                                           const struct operand *operand) {
    union chunk *chunks = (union chunk *)registers->vgpr + (size_t)operand->index * CHUNKS;
    __asm__("" : "+r"(chunks)); /* or the compiler works each chunk's address out anew */
    return chunks;
}

ALWAYS_INLINE union chunk *operand_chunks(struct registers *registers,
                                          const struct operand *operand) {
    if (RARELY(operand->kind == OPERAND_STAGED))
        return (union chunk *)operand->lanes;
    return register_chunks(registers, operand);
}

/* `spare` must last as long as the source does. */
ALWAYS_INLINE struct source source_open(struct registers *registers,
                                        const struct instruction *instruction, unsigned which,
                                        enum value_type type, enum source_form form,
                                        union chunk spare[2]) {
    const struct operand *operand = &instruction->src[which];
    struct source source = {&spare[0], &spare[1], 0, 0};
    if (type == TYPE_NONE)
        return source;
    if (type == TYPE_MASK) {
        source.mask = operand_pair(registers, operand);
    } else if (form == FORM_ANY
                   ? USUALLY(operand->kind == OPERAND_VECTOR) || operand->kind == OPERAND_STAGED
                   : form == FORM_VECTORS || which > 0) {
        source.low = form == FORM_ANY ? operand_chunks(registers, operand)
                                      : register_chunks(registers, operand);
        source.high = source.low + CHUNKS;
        source.step = 1;
    } else {
        const uint32_t *dwords = operand_bytes(registers, operand);
        spare[0].whole = (chunk_vector){0} + dwords[0];
        if (type_dwords(type) == 2)
            spare[1].whole = (chunk_vector){0} + dwords[1];
    }
    if (type == TYPE_F32X2) {
        const union chunk *low = source.low, *high = source.high;
        source.low = instruction->modifiers.op_sel >> which & 1 ? high : low;
        source.high = instruction->modifiers.op_sel_hi >> which & 1 ? high : low;
    }
    return source;
}

ALWAYS_INLINE void source_next(struct source *source, enum value_type type, bool in_order,
                               struct values *values) {
    if (type == TYPE_MASK)
        values->mask = (uint32_t)source->mask;
    else if (type_is_wide(type))
        chunk_join(&values->wide, source->low->whole, source->high->whole, in_order);
    else
        values->low.whole = type == TYPE_NONE ? (chunk_vector){0} : source->low->whole;
    if (type_dwords(type) == 2 && type != TYPE_MASK && !type_is_wide(type))
        values->high.whole = source->high->whole;
    source->low += source->step;
    source->high += source->step;
    source->mask >>= CHUNK;
}

ALWAYS_INLINE void result_store(union chunk *to, enum value_type type, bool in_order,
                                const struct values *values) {
    if (type_is_wide(type)) {
        to[0].whole = chunk_split(&values->wide, false, in_order);
        to[CHUNKS].whole = chunk_split(&values->wide, true, in_order);
    } else if (type != TYPE_NONE) {
        to[0].whole = values->low.whole;
        if (type_dwords(type) == 2)
            to[CHUNKS].whole = values->high.whole;
    }
}

/* For each type of the table: what a lane's value is in C, and how it is read and written. */
#define LANE_TYPE(TYPE, c_type, reading, writing)                                         \
    typedef c_type value_##TYPE;                                                          \
    ALWAYS_INLINE value_##TYPE read_##TYPE(const struct values *values, unsigned lane) {  \
        return reading;                                                                   \
    }                                                                                     \
    ALWAYS_INLINE void write_##TYPE(struct values *values, unsigned lane, c_type value) { \
        writing;                                                                          \
    }
#define LOW values->low.lane[lane]
#define HIGH values->high.lane[lane]
#define WIDE values->wide.lane[lane]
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

LANE_TYPE(NONE, uint32_t, LOW, LOW = value)
LANE_TYPE(MASK, uint32_t, (values->mask & lane_bits[lane]) != 0, LOW = -value)
LANE_TYPE(U16, uint32_t, LOW & 0xffff, LOW = value & 0xffff)
LANE_TYPE(I16, int32_t, bits_signed_field(LOW, 0, 16), LOW = value & 0xffff)
LANE_TYPE(F16, float, f16_from_bits(LOW), LOW = f16_bits(value))
LANE_TYPE(U32, uint32_t, LOW, LOW = value)
LANE_TYPE(I32, int32_t, (int32_t)LOW, LOW = (uint32_t)value)
LANE_TYPE(F32, float, f32_from_bits(LOW), LOW = f32_bits(value))
LANE_TYPE(U64, uint64_t, WIDE, WIDE = value)
LANE_TYPE(F64, double, f64_from_bits(WIDE), WIDE = f64_bits(value))
LANE_TYPE(WORDS, struct unsigned_pair, PAIR_OF(WORDS, LOW, HIGH),
          (LOW = value.low, HIGH = value.high))
LANE_TYPE(I64, struct unsigned_pair, PAIR_OF(WORDS, LOW, HIGH),
          (LOW = value.low, HIGH = value.high))
LANE_TYPE(U16X2, struct unsigned_pair, PAIR_OF(U16X2, LOW & 0xffff, LOW >> 16),
          LOW = (value.low & 0xffff) | value.high << 16)
LANE_TYPE(I16X2, struct signed_pair, PAIR_OF(I16X2, read_I16(values, lane), (int32_t)LOW >> 16),
          LOW = (value.low & 0xffff) | (uint32_t)value.high << 16)
LANE_TYPE(F16X2, struct float_pair, PAIR_OF(F16X2, f16_from_bits(LOW), f16_from_bits(LOW >> 16)),
          LOW = f16_bits(value.low) | f16_bits(value.high) << 16)
LANE_TYPE(F32X2, struct float_pair, PAIR_OF(F32X2, f32_from_bits(LOW), f32_from_bits(HIGH)),
          (LOW = f32_bits(value.low), HIGH = f32_bits(value.high)))

#undef LOW
#undef HIGH
#undef WIDE

#endif
