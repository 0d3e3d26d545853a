/* Turns the numbers in an instruction into registers and constants. */
#include "simulator/isa/decoder.h"

static struct operand refuse(struct decoder *decoder) {
    decoder->refused = true;
    return (struct operand){.kind = OPERAND_NONE};
}

struct operand decode_sgpr(struct decoder *decoder, unsigned number, unsigned dwords) {
    if (!dwords)
        return (struct operand){.kind = OPERAND_NONE};
    if (number + dwords > SCALAR_REGISTERS ||
        (number <= CODE_RESERVED && number + dwords > CODE_RESERVED))
        return refuse(decoder);
    return (struct operand){.kind = OPERAND_SCALAR, .index = number, .dwords = dwords};
}

struct operand decode_vgpr(struct decoder *decoder, unsigned number, unsigned dwords, bool agpr) {
    if (!dwords)
        return (struct operand){.kind = OPERAND_NONE};
    if (number + dwords > FIRST_AGPR)
        return refuse(decoder);
    return (struct operand){
        .kind = OPERAND_VECTOR, .index = number + (agpr ? FIRST_AGPR : 0), .dwords = dwords};
}

/* 0.5, 1, 2 and 4 with either sign, and 1 / (2 pi). An integer operand gets the float's bits. */
static uint64_t inline_float(unsigned which, enum value_type type) {
    static const uint16_t halves[] = {0x3800, 0x3c00, 0x4000, 0x4400, 0x3118};
    static const uint32_t floats[] = {0x3f000000, 0x3f800000, 0x40000000, 0x40800000, 0x3e22f983};
    static const uint64_t doubles[] = {0x3fe0000000000000, 0x3ff0000000000000, 0x4000000000000000,
                                       0x4010000000000000, 0x3fc45f306dc9c882};
    uint64_t negative = which % 2;
    if (type_float_bits(type) == 16)
        return halves[which / 2] | negative << 15;
    if (type_dwords(type) == 1 || type == TYPE_F32X2)
        return floats[which / 2] | negative << 31;
    return doubles[which / 2] | negative << 63;
}

static uint64_t literal(uint32_t bits, enum value_type type) {
    if (type == TYPE_F64)
        return (uint64_t)bits << 32;
    return type == TYPE_I64 ? (uint64_t)(int32_t)bits : bits;
}

/* The base and limit of LDS, then those of scratch. */
static uint64_t aperture(unsigned which) {
    uint64_t base = (uint64_t)(which < 2 ? APERTURE_SHARED : APERTURE_PRIVATE) << 32;
    return which % 2 ? base | UINT32_MAX : base;
}

static bool may_have_literal(enum encoding encoding) {
    return encoding <= ENCODING_VOPC;
}

static struct operand decode_constant(struct decoder *decoder, unsigned code,
                                      enum value_type type) {
    uint64_t value;
    if (code <= CODE_SIXTY_FOUR)
        value = code - CODE_ZERO;
    else if (code <= CODE_MINUS_SIXTEEN)
        value = (uint64_t)CODE_SIXTY_FOUR - code;
    else if (code >= CODE_SHARED_BASE && code <= CODE_PRIVATE_LIMIT)
        value = aperture(code - CODE_SHARED_BASE);
    else if (code >= CODE_FIRST_FLOAT && code <= CODE_LAST_FLOAT)
        value = inline_float(code - CODE_FIRST_FLOAT, type);
    else if (code == CODE_LITERAL && may_have_literal(decoder->instruction->encoding))
        value = literal(decoder->second, type);
    else
        return refuse(decoder);
    if (code == CODE_LITERAL)
        decoder->instruction->length = 8;
    unsigned dwords = type_dwords(type);
    return (struct operand){.kind = OPERAND_CONSTANT,
                            .value = dwords == 1 ? (uint32_t)value : value,
                            .dwords = dwords,
                            .code = code};
}

struct operand decode_source(struct decoder *decoder, unsigned code, enum value_type type) {
    unsigned dwords = type_dwords(type);
    if (code >= CODE_FIRST_VGPR && type == TYPE_MASK)
        return refuse(decoder);
    if (code >= CODE_FIRST_VGPR)
        return decode_vgpr(decoder, code - CODE_FIRST_VGPR, dwords, false);
    if (code < SCALAR_REGISTERS || !dwords) {
        struct operand operand = decode_sgpr(decoder, code, dwords);
        operand.is_mask = type == TYPE_MASK;
        return operand;
    }
    if (code >= CODE_VCCZ && code <= CODE_SCC)
        return (struct operand){.kind = OPERAND_STATE, .index = code, .dwords = dwords};
    return decode_constant(decoder, code, type);
}
