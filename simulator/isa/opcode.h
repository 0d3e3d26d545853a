/* A row of the instruction table, whose text is in table/, a file for each family. */
#ifndef SIMULATOR_ISA_OPCODE_H
#define SIMULATOR_ISA_OPCODE_H

#include "simulator/isa/instruction.h"

/* Vector instructions are numbered as VOP3 numbers them, whichever encoding they come in. */
enum {
    FIRST_VOPC = 0,
    FIRST_VOP2 = 256,
    FIRST_VOP1 = 320,
    FIRST_VOP3 = 448,
    FIRST_VOP3P = 896,
    OPCODE_NUMBERS = 1024,
};
#define VOPC(number) (FIRST_VOPC + (number))
#define VOP2(number) (FIRST_VOP2 + (number))
#define VOP1(number) (FIRST_VOP1 + (number))
#define VOP3(number) (number)
#define VOP3P(number) (FIRST_VOP3P + (number))

/* The rows that address arithmetic is made of. vector_usual.c has quicker handlers for most. */
enum {
    OPCODE_MOVE = VOP1(1),
    OPCODE_SHIFT_RIGHT_SIGNED = VOP2(17),
    OPCODE_SHIFT_LEFT = VOP2(18),
    OPCODE_ADD_CARRY_OUT = VOP2(25),
    OPCODE_ADD_CARRY_IN = VOP2(28),
    OPCODE_SHIFT_LEFT_64 = VOP3(655),
};

/* The last step of a division. Its first source is an estimate, and the other two are the operands.
 */
enum { OPCODE_DIVIDE_FIXUP_32 = VOP3(478), OPCODE_DIVIDE_FIXUP_64 = VOP3(479) };

enum __attribute__((packed)) value_type {
    TYPE_NONE,
    TYPE_U16,
    TYPE_I16,
    TYPE_F16,
    TYPE_U32,
    TYPE_I32,
    TYPE_F32,
    TYPE_U16X2,
    TYPE_I16X2,
    TYPE_F16X2,
    TYPE_U64,
    TYPE_I64,
    TYPE_F64,
    TYPE_WORDS, /* a U64 that a vector handler sees as two dwords, as it does any I64 */
    TYPE_F32X2,
    TYPE_MASK,
};

enum opcode_flag {
    SETS_SCC = 1 << 0,
    TESTS_RESULT = 1 << 1, /* SCC becomes whether the result is other than zero */
    SETS_EXEC = 1 << 2,
    READS_DST = 1 << 3, /* the destination is a source too */
    READS_M0 = 1 << 4,
    SETS_M0 = 1 << 5,
    SETS_MASK = 1 << 6,  /* a carry or a comparison, to vcc or another pair */
    SCALAR_DST = 1 << 7, /* a vector instruction that writes an SGPR */
    AGPR_DST = 1 << 8,
    AGPR_SOURCE = 1 << 9,
    LITERAL_SECOND = 1 << 10, /* a constant follows the instruction, and is src[1] */
    LITERAL_LAST = 1 << 11,
    ONE_ENCODING = 1 << 12,   /* has no VOP3, SDWA or DPP form */
    SELECTS_HALVES = 1 << 13, /* op_sel picks halves of 16-bit operands */
    KEEPS_HALF = 1 << 14,     /* a 16-bit result leaves the other half, where most clear it */
    HALVES = SELECTS_HALVES | KEEPS_HALF,
    HIGH_HALF = 1 << 15,
    MIXES = 1 << 16,        /* each source is a float or a half, as op_sel_hi says */
    IGNORES_MODE = 1 << 17, /* its floats are never flushed, and round to nearest */
    SATURATES = 1 << 18,    /* `clamp` is up to its handler, as it is for integers */
    ONE_FLOP = 1 << 19,
    TWO_FLOPS = 1 << 20,
    READS_VCC = 1 << 21, /* as a fourth source, which a result sees in `flag` */
    STRIDE_64 = 1 << 22,
    RETURNS = 1 << 23,    /* a DS atomic that gives the old value */
    MULTIPLIES = 1 << 24, /* its result uses `upper` */
    COMMON = 1 << 25,     /* worth a handler for each of the usual forms */
    SETS_MODE = 1 << 26,
    SELECTS_BY_SCC = 1 << 27,
    /* The top bits hold an enum flow. */
    FLOW_SHIFT = 28,
};
#define FLOWS(flow) ((uint32_t)FLOW_##flow << FLOW_SHIFT)

/* Where an instruction's sources are. In the usual forms, all after the first are vectors or masks.
 */
enum source_form { FORM_VECTORS, FORM_SCALAR_FIRST, FORM_ANY };

enum __attribute__((packed)) matrix_input {
    MATRIX_I8,
    MATRIX_F16,
    MATRIX_BF16,
    MATRIX_F32,
    MATRIX_F64
};

/* matrix.h explains it. */
struct matrix_shape {
    enum matrix_input input;
    uint8_t size, depth, blocks, cycles;
};

struct opcode {
    const char *name;
    instruction_handler *handler;         /* arithmetic, on operands without modifiers */
    instruction_handler *usual[FORM_ANY]; /* if it is COMMON; not for `clamp` */
    uint32_t flags;
    uint16_t number;
    enum encoding encoding;
    enum action action;
    enum condition condition;
    enum value_type result, sources[3];
    struct matrix_shape matrix; /* if it has FLOW_MATRIX */
    /* For memory instructions, as in struct memory_access. */
    uint8_t bytes;
    bool sign_extend, paired, writes_back;
    enum register_part part;
    enum atomic_operation atomic;
};

/* Each family ends with a row that has no name. */
extern const struct opcode scalar_opcodes[], memory_opcodes[], move_opcodes[], integer_opcodes[],
    float_opcodes[], half_opcodes[], packed_opcodes[], matrix_opcodes[], compare_opcodes[];

/* NULL if there is none. All vector instructions are found under ENCODING_VOP3. */
const struct opcode *opcode_find(enum encoding encoding, unsigned number);

const struct opcode *instruction_opcode(const struct instruction *instruction);

/* Whether a source of a mixed-precision instruction is a half. */
static inline bool modifiers_widen(const struct modifiers *modifiers, unsigned source) {
    return modifiers->opcode->flags & MIXES && modifiers->op_sel_hi >> source & 1;
}

static inline unsigned type_dwords(enum value_type type) {
    return type == TYPE_NONE ? 0 : type < TYPE_U64 ? 1 : 2;
}

static inline bool type_is_short(enum value_type type) {
    return type >= TYPE_U16 && type <= TYPE_F16;
}

static inline bool type_is_packed(enum value_type type) {
    return (type >= TYPE_U16X2 && type <= TYPE_F16X2) || type == TYPE_F32X2;
}

/* The width of each floating-point number in it, or 0 for an integer. */
static inline unsigned type_float_bits(enum value_type type) {
    if (type == TYPE_F16 || type == TYPE_F16X2)
        return 16;
    if (type == TYPE_F32 || type == TYPE_F32X2)
        return 32;
    return type == TYPE_F64 ? 64 : 0;
}

/* Whether a floating-point result is multiplied, or clamped to [0, 1]. */
static inline bool modifiers_scale_or_clamp(const struct modifiers *modifiers) {
    return type_float_bits(modifiers->opcode->result) && !(modifiers->opcode->flags & SATURATES) &&
           (modifiers->clamp || modifiers->omod);
}

#endif
