/* Runs an instruction that has modifiers: abs, neg, clamp, omod, op_sel, SDWA or DPP, or floats
 * that MODE flushes or rounds. Sources that change are staged, so that handlers know none of this.
 */
#include "simulator/isa/source.h"
#include "simulator/isa/vector.h"

/* An operand's dwords, laid out as in the register file. */
struct stage {
    alignas(64) uint32_t dwords[2][LANES];
};

static const uint8_t selection_first[] = {0, 8, 16, 24, 0, 16, 0};
static const uint8_t selection_width[] = {8, 8, 8, 8, 16, 16, 32};

/* One of MODE's two-bit fields, for the type. */
static unsigned mode_field(uint32_t mode, unsigned shift, enum value_type type) {
    return mode >> (type_float_bits(type) == 32 ? shift : shift + 2) & 3;
}

static bool flushes(uint32_t mode, const struct opcode *opcode, enum value_type type,
                    unsigned kept) {
    return type_float_bits(type) && !(mode_field(mode, MODE_DENORMAL_SHIFT, type) & kept) &&
           !(opcode->flags & IGNORES_MODE);
}

/* Clears the `fraction` bits of the lanes of `row` whose `exponent` bits in `top` are all zero. */
static void flush_field(uint32_t *row, const uint32_t *top, uint32_t exponent, uint32_t fraction) {
    EACH_LANE(lane)
        row[lane] &= top[lane] & exponent ? UINT32_MAX : ~fraction;
}

static void flush(struct stage *stage, enum value_type type) {
    uint32_t *low = stage->dwords[0], *high = stage->dwords[1];
    if (type == TYPE_F64) {
        flush_field(low, high, 0x7ff00000, UINT32_MAX);
        flush_field(high, high, 0x7ff00000, 0xfffff);
    } else if (type_float_bits(type) == 16) {
        flush_field(low, low, 0x7c00, 0x3ff);
        flush_field(low, low, 0x7c000000, 0x3ff0000);
    } else {
        for (unsigned dword = 0; dword < type_dwords(type); dword++)
            flush_field(stage->dwords[dword], stage->dwords[dword], 0x7f800000, 0x7fffff);
    }
}

/* Copies one dword of an operand, clearing some bits and then flipping some. */
static void load(uint32_t *restrict row, const struct registers *registers,
                 const struct operand *operand, unsigned dword, uint32_t clear, uint32_t flip) {
    if (operand->kind == OPERAND_VECTOR) {
        const uint32_t *from = registers->vgpr[operand->index + dword];
        EACH_LANE(lane)
            row[lane] = (from[lane] & ~clear) ^ flip;
    } else {
        uint32_t value = ((const uint32_t *)operand_bytes(registers, operand))[dword];
        EACH_LANE(lane)
            row[lane] = (value & ~clear) ^ flip;
    }
}

static uint32_t sign_if(unsigned bits, unsigned which, unsigned place) {
    return (bits >> which & 1) << place;
}

static void stage_pair(struct stage *stage, const struct registers *registers,
                       struct instruction *instruction, unsigned which) {
    struct modifiers *modifiers = &instruction->modifiers;
    const struct operand *operand = &instruction->src[which];
    unsigned low = modifiers->op_sel >> which & 1, high = modifiers->op_sel_hi >> which & 1;
    uint32_t *row = stage->dwords[0];
    if (operand->dwords == 2) {
        load(row, registers, operand, low, 0, sign_if(modifiers->neg, which, 31));
        load(stage->dwords[1], registers, operand, high, 0, sign_if(modifiers->neg_hi, which, 31));
        modifiers->op_sel &= ~(1U << which);
        modifiers->op_sel_hi |= 1U << which;
        return;
    }
    uint32_t flip = sign_if(modifiers->neg, which, 15) | sign_if(modifiers->neg_hi, which, 31);
    load(row, registers, operand, 0, 0, 0);
    EACH_LANE(lane)
        row[lane] = ((row[lane] >> 16 * low & 0xffff) | row[lane] >> 16 * high << 16) ^ flip;
}

static void select_part(uint32_t *row, enum selection selection, bool sign_extend) {
    unsigned first = selection_first[selection], width = selection_width[selection];
    EACH_LANE(lane)
        row[lane] = sign_extend ? (uint32_t)bits_signed_field(row[lane], first, width)
                                : bits_field(row[lane], first, width);
}

static unsigned sign_place(const struct modifiers *modifiers, unsigned which) {
    return type_is_short(modifiers->opcode->sources[which]) ? 15 : 31;
}

ALWAYS_INLINE void stage_signed(struct stage *stage, const struct registers *registers,
                                const struct instruction *instruction, unsigned which) {
    const struct modifiers *modifiers = &instruction->modifiers;
    const struct operand *operand = &instruction->src[which];
    unsigned place = sign_place(modifiers, which), top = operand->dwords - 1U;
    if (top)
        load(stage->dwords[0], registers, operand, 0, 0, 0);
    load(stage->dwords[top], registers, operand, top, sign_if(modifiers->abs, which, place),
         sign_if(modifiers->neg, which, place));
}

static void stage_single(struct stage *stage, const struct registers *registers,
                         const struct instruction *instruction, unsigned which) {
    const struct modifiers *modifiers = &instruction->modifiers;
    const struct operand *operand = &instruction->src[which];
    bool widens = modifiers_widen(modifiers, which);
    if (!widens && modifiers->select[which] == SELECT_DWORD) {
        stage_signed(stage, registers, instruction, which);
        return;
    }
    uint32_t clear = sign_if(modifiers->abs, which, sign_place(modifiers, which));
    uint32_t flip = sign_if(modifiers->neg, which, sign_place(modifiers, which));
    uint32_t *row = stage->dwords[0];
    load(row, registers, operand, 0, 0, 0);
    if (widens) {
        unsigned shift = 16 * (modifiers->op_sel >> which & 1);
        EACH_LANE(lane)
            row[lane] = f32_bits(f16_from_bits(row[lane] >> shift));
    } else {
        select_part(row, modifiers->select[which], modifiers->sign_extend >> which & 1);
    }
    EACH_LANE(lane)
        row[lane] = (row[lane] & ~clear) ^ flip;
}

/* Returns the lanes that the instruction writes. */
static lane_mask cross_lanes(struct stage *stage, const struct instruction *instruction,
                             lane_mask exec) {
    int8_t sources[LANES];
    lane_mask written = instruction_dpp_sources(instruction, exec, sources);
    for (unsigned dword = 0; dword < instruction->src[0].dwords; dword++) {
        uint32_t before[1 + LANES] = {0};
        memcpy(before + 1, stage->dwords[dword], sizeof stage->dwords[dword]);
        EACH_LANE(lane)
            stage->dwords[dword][lane] = before[1 + sources[lane]];
    }
    return written;
}

static void redirect(struct operand *operand, struct stage *stage) {
    operand->kind = OPERAND_STAGED;
    operand->lanes = (uint32_t *)stage->dwords;
}

static void stage_source(struct stage *stage, const struct registers *registers,
                         struct instruction *instruction, unsigned which) {
    const struct opcode *opcode = instruction->modifiers.opcode;
    enum value_type type = opcode->sources[which];
    bool flushed = flushes(registers->mode, opcode, type, DENORMAL_SOURCES_KEPT);
    operand_settle_state(registers, &instruction->src[which]);
    if (!flushed && !(instruction->modifiers.modified_sources >> which & 1))
        return;
    if (instruction->encoding == ENCODING_VOP3P && type_is_packed(type))
        stage_pair(stage, registers, instruction, which);
    else
        stage_single(stage, registers, instruction, which);
    if (flushed)
        flush(stage, type);
    redirect(&instruction->src[which], stage);
}

/* Clamping is to [0, 1], and under DX10_CLAMP it turns NaN into 0. */
#define SCALED_AND_CLAMPED(value)                                           \
    (!modifiers->clamp || ((value) != (value) && !(mode & MODE_DX10_CLAMP)) \
         ? (value)*factor                                                   \
         : BOUNDED((value)*factor, 0, 1))

static void scale_and_clamp(struct stage *stage, const struct modifiers *modifiers, uint32_t mode) {
    static const float factors[] = {1, 2, 4, 0.5F};
    float factor = factors[modifiers->omod];
    enum value_type type = modifiers->opcode->result;
    uint32_t *low = stage->dwords[0], *high = stage->dwords[1];
    if (type == TYPE_F64) {
        EACH_LANE(lane) {
            double value = f64_from_bits((uint64_t)high[lane] << 32 | low[lane]);
            uint64_t bits = f64_bits(SCALED_AND_CLAMPED(value));
            low[lane] = (uint32_t)bits;
            high[lane] = (uint32_t)(bits >> 32);
        }
    } else if (type_float_bits(type) == 16) {
        EACH_LANE(lane) {
            float first = f16_from_bits(low[lane]), second = f16_from_bits(low[lane] >> 16);
            low[lane] = f16_bits(SCALED_AND_CLAMPED(first)) | f16_bits(SCALED_AND_CLAMPED(second))
                                                                  << 16;
        }
    } else {
        for (unsigned dword = 0; dword < type_dwords(type); dword++)
            EACH_LANE(lane) {
                float value = f32_from_bits(stage->dwords[dword][lane]);
                stage->dwords[dword][lane] = f32_bits(SCALED_AND_CLAMPED(value));
            }
    }
}

static void place_part(uint32_t *restrict row, const uint32_t *old,
                       const struct modifiers *modifiers) {
    unsigned first = selection_first[modifiers->dst_select];
    unsigned width = selection_width[modifiers->dst_select];
    uint32_t others = ~(bits_field(UINT32_MAX, 0, width) << first);
    uint32_t kept = modifiers->dst_unused == UNUSED_PRESERVE ? others : 0;
    select_part(row, width == 8 ? SELECT_BYTE_0 : SELECT_WORD_0,
                modifiers->dst_unused == UNUSED_SIGN_EXTEND);
    EACH_LANE(lane)
        row[lane] = row[lane] << first | (old[lane] & kept);
}

static void finish_result(struct stage *stage, struct registers *registers,
                          const struct instruction *instruction, lane_mask written) {
    const struct modifiers *modifiers = &instruction->modifiers;
    enum value_type type = modifiers->opcode->result;
    if (modifiers_scale_or_clamp(modifiers))
        scale_and_clamp(stage, modifiers, registers->mode);
    if (flushes(registers->mode, modifiers->opcode, type, DENORMAL_RESULTS_KEPT))
        flush(stage, type);
    if (modifiers->dst_select != SELECT_DWORD)
        place_part(stage->dwords[0], registers->vgpr[instruction->dst.index], modifiers);
    for (unsigned dword = 0; dword < instruction->dst.dwords; dword++)
        lanes_merge(registers->vgpr[instruction->dst.index + dword], stage->dwords[dword], written);
}

/* The handler sees the usual MODE, and the CPU does the rounding. */
static void run_handler(struct registers *registers, const struct instruction *plain) {
    static const unsigned cpu_roundings[] = {_MM_ROUND_NEAREST, _MM_ROUND_UP, _MM_ROUND_DOWN,
                                             _MM_ROUND_TOWARD_ZERO};
    const struct opcode *opcode = plain->modifiers.opcode;
    uint32_t mode = registers->mode;
    bool rounds = type_float_bits(opcode->result) && !(opcode->flags & IGNORES_MODE);
    unsigned rounding = rounds ? mode_field(mode, MODE_ROUNDING_SHIFT, opcode->result) : 0;
    registers->mode = MODE_USUAL;
    if (rounding)
        _MM_SET_ROUNDING_MODE(cpu_roundings[rounding]);
    opcode->handler(registers, plain);
    if (rounding)
        _MM_SET_ROUNDING_MODE(_MM_ROUND_NEAREST);
    registers->mode = mode;
}

void vector_execute_modified(struct registers *registers, const struct instruction *instruction) {
    const struct modifiers *modifiers = &instruction->modifiers;
    const struct opcode *opcode = modifiers->opcode;
    struct instruction plain = *instruction;
    struct stage sources[3], result;
    for (unsigned which = 0; which < 3; which++)
        stage_source(&sources[which], registers, &plain, which);
    bool staged_result = modifiers->modified_result ||
                         flushes(registers->mode, opcode, opcode->result, DENORMAL_RESULTS_KEPT);
    if (staged_result)
        redirect(&plain.dst, &result);

    lane_mask exec = registers_exec(registers), written = exec;
    if (modifiers->dpp) {
        written = cross_lanes(&sources[0], instruction, exec);
        registers_set_pair(registers, SGPR_EXEC, written);
    }
    run_handler(registers, &plain);
    if (modifiers->dpp)
        registers_set_pair(registers, SGPR_EXEC, exec);
    if (staged_result)
        finish_result(&result, registers, instruction, written);
    if (opcode->flags & SETS_EXEC)
        registers_set_pair(registers, SGPR_EXEC,
                           registers_pair(registers, instruction->mask_dst.index));
}

void vector_execute_signed(struct registers *registers, const struct instruction *instruction) {
    if (RARELY((uint8_t)registers->mode != MODE_USUAL)) {
        vector_execute_modified(registers, instruction);
        return;
    }
    struct instruction plain = *instruction;
    struct stage sources[3];
    EACH_LANE_IN(which, instruction->modifiers.modified_sources) {
        stage_signed(&sources[which], registers, instruction, which);
        redirect(&plain.src[which], &sources[which]);
    }
    instruction->modifiers.opcode->handler(registers, &plain);
}
