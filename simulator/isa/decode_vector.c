/* The operands and modifiers of vector arithmetic in each encoding, and the choice of a handler. */
#include "simulator/isa/decoder.h"
#include "simulator/isa/vector.h"

/* The operand fields, wherever the encoding keeps them. */
struct fields {
    unsigned dst, mask_dst, src[3];
};

static struct fields read_short(struct decoder *decoder) {
    uint32_t flags = decoder->opcode->flags;
    unsigned second = CODE_FIRST_VGPR + first_field(decoder, 9, 8);
    return (struct fields){.dst = first_field(decoder, 17, 8),
                           .mask_dst = SGPR_VCC,
                           .src = {first_field(decoder, 0, 9),
                                   flags & LITERAL_SECOND ? CODE_LITERAL : second,
                                   flags & LITERAL_SECOND ? second
                                   : flags & LITERAL_LAST ? CODE_LITERAL
                                                          : SGPR_VCC}};
}

static void read_sdwa(struct decoder *decoder, struct fields *fields) {
    struct instruction *instruction = decoder->instruction;
    struct modifiers *modifiers = &instruction->modifiers;
    fields->src[0] = CODE_FIRST_VGPR + second_field(decoder, 0, 8);
    for (unsigned i = 0; i < 2 && decoder->opcode->sources[i] != TYPE_NONE; i++) {
        uint32_t control = second_field(decoder, 16 + 8 * i, 8);
        modifiers->select[i] = control & 7;
        modifiers->sign_extend |= (control >> 3 & 1) << i;
        modifiers->neg |= (control >> 4 & 1) << i;
        modifiers->abs |= (control >> 5 & 1) << i;
        if (control >> 7)
            fields->src[i] %= CODE_FIRST_VGPR;
        decoder->refused |= modifiers->select[i] > SELECT_DWORD;
    }
    if (instruction->encoding != ENCODING_VOPC) {
        modifiers->dst_select = second_field(decoder, 8, 3);
        modifiers->dst_unused = second_field(decoder, 11, 2);
        modifiers->clamp = second_field(decoder, 13, 1);
        modifiers->omod = second_field(decoder, 14, 2);
    } else if (second_field(decoder, 15, 1)) {
        fields->mask_dst = second_field(decoder, 8, 7);
    }
    decoder->refused |=
        modifiers->dst_select > SELECT_DWORD || modifiers->dst_unused > UNUSED_PRESERVE ||
        type_dwords(decoder->opcode->result) == 2 || type_dwords(decoder->opcode->sources[0]) == 2;
    instruction->encoding = ENCODING_SDWA;
}

static void read_dpp(struct decoder *decoder, struct fields *fields) {
    struct instruction *instruction = decoder->instruction;
    struct modifiers *modifiers = &instruction->modifiers;
    fields->src[0] = CODE_FIRST_VGPR + second_field(decoder, 0, 8);
    modifiers->dpp = true;
    modifiers->dpp_control = second_field(decoder, 8, 9);
    modifiers->dpp_reads_zero = second_field(decoder, 19, 1);
    modifiers->neg = second_field(decoder, 20, 1) | second_field(decoder, 22, 1) << 1;
    modifiers->abs = second_field(decoder, 21, 1) | second_field(decoder, 23, 1) << 1;
    modifiers->bank_mask = second_field(decoder, 24, 4);
    modifiers->row_mask = second_field(decoder, 28, 4);
    decoder->refused |=
        instruction->encoding == ENCODING_VOPC || !dpp_control_is_valid(modifiers->dpp_control);
    instruction->encoding = ENCODING_DPP;
}

static void read_vop3_modifiers(struct decoder *decoder, struct fields *fields) {
    struct modifiers *modifiers = &decoder->instruction->modifiers;
    const struct opcode *opcode = decoder->opcode;
    modifiers->omod = second_field(decoder, 27, 2);
    if (opcode->flags & SETS_MASK && opcode->result != TYPE_NONE) {
        fields->mask_dst = first_field(decoder, 8, 7);
        return;
    }
    modifiers->abs = first_field(decoder, 8, 3);
    if (!(opcode->flags & SELECTS_HALVES))
        return;
    modifiers->op_sel = first_field(decoder, 11, 4);
    for (unsigned i = 0; i < 3; i++)
        if (modifiers->op_sel >> i & 1 && type_is_short(opcode->sources[i]))
            modifiers->select[i] = SELECT_WORD_1;
}

static void read_vop3p_modifiers(struct decoder *decoder) {
    struct modifiers *modifiers = &decoder->instruction->modifiers;
    modifiers->op_sel = first_field(decoder, 11, 3);
    modifiers->op_sel_hi = second_field(decoder, 27, 2) | first_field(decoder, 14, 1) << 2;
    if (decoder->opcode->flags & MIXES)
        modifiers->abs = first_field(decoder, 8, 3);
    else
        modifiers->neg_hi = first_field(decoder, 8, 3);
}

static struct fields read_long(struct decoder *decoder) {
    struct modifiers *modifiers = &decoder->instruction->modifiers;
    struct fields fields = {.dst = first_field(decoder, 0, 8),
                            .mask_dst = first_field(decoder, 0, 8),
                            .src = {second_field(decoder, 0, 9), second_field(decoder, 9, 9),
                                    second_field(decoder, 18, 9)}};
    modifiers->clamp = first_field(decoder, 15, 1);
    modifiers->neg = second_field(decoder, 29, 3);
    if (decoder->instruction->encoding == ENCODING_VOP3P)
        read_vop3p_modifiers(decoder);
    else
        read_vop3_modifiers(decoder, &fields);
    return fields;
}

static struct fields read_fields(struct decoder *decoder) {
    enum encoding encoding = decoder->instruction->encoding;
    if (encoding == ENCODING_VOP3 || encoding == ENCODING_VOP3P)
        return read_long(decoder);
    struct fields fields = read_short(decoder);
    if (fields.src[0] == CODE_SDWA)
        read_sdwa(decoder, &fields);
    else if (fields.src[0] == CODE_DPP)
        read_dpp(decoder, &fields);
    return fields;
}

static void decode_registers(struct decoder *decoder, const struct fields *fields) {
    struct instruction *instruction = decoder->instruction;
    const struct opcode *opcode = decoder->opcode;
    uint32_t flags = opcode->flags;
    unsigned dwords = type_dwords(opcode->result);
    instruction->dst = flags & SCALAR_DST
                           ? decode_sgpr(decoder, fields->dst, dwords)
                           : decode_vgpr(decoder, fields->dst, dwords, flags & AGPR_DST);
    if (flags & SETS_MASK) {
        instruction->mask_dst = decode_sgpr(decoder, fields->mask_dst, 2);
        instruction->mask_dst.is_mask = true;
    }
    for (unsigned i = 0; i < 3; i++) {
        bool half = modifiers_widen(&instruction->modifiers, i);
        instruction->src[i] =
            i == 2 && flags & READS_DST
                ? instruction->dst
                : decode_source(decoder, fields->src[i], half ? TYPE_F16 : opcode->sources[i]);
    }
    if (flags & AGPR_SOURCE)
        instruction->src[0] = decode_vgpr(decoder, fields->src[0] - CODE_FIRST_VGPR, 1, true);
    if (flags & AGPR_SOURCE && fields->src[0] < CODE_FIRST_VGPR)
        decoder->refused = true;
}

static bool source_is_modified(const struct instruction *instruction, unsigned i) {
    const struct modifiers *modifiers = &instruction->modifiers;
    enum value_type type = modifiers->opcode->sources[i];
    if (type == TYPE_NONE || type == TYPE_MASK)
        return false;
    if (instruction->encoding == ENCODING_VOP3P && type_is_packed(type)) {
        /* The handlers of pairs of floats choose their dwords themselves. */
        bool swizzled = (modifiers->op_sel | ~modifiers->op_sel_hi) >> i & 1;
        return (modifiers->neg | modifiers->neg_hi) >> i & 1 || (swizzled && type != TYPE_F32X2);
    }
    return (modifiers->neg | modifiers->abs) >> i & 1 || modifiers->select[i] != SELECT_DWORD ||
           (i == 0 && modifiers->dpp) || modifiers_widen(modifiers, i);
}

static void choose_handler(struct decoder *decoder) {
    struct instruction *instruction = decoder->instruction;
    struct modifiers *modifiers = &instruction->modifiers;
    const struct opcode *opcode = decoder->opcode;
    bool reads_state = false;
    for (unsigned i = 0; i < 3; i++) {
        modifiers->modified_sources |= source_is_modified(instruction, i) << i;
        reads_state |= instruction->src[i].kind == OPERAND_STATE;
    }
    if (opcode->flags & KEEPS_HALF && instruction->encoding != ENCODING_SDWA) {
        bool high = opcode->flags & HIGH_HALF || modifiers->op_sel >> 3;
        modifiers->dst_select = high ? SELECT_WORD_1 : SELECT_WORD_0;
        modifiers->dst_unused = UNUSED_PRESERVE;
    }
    modifiers->modified_result =
        modifiers->dst_select != SELECT_DWORD || modifiers_scale_or_clamp(modifiers);

    bool modified = modifiers->modified_sources || modifiers->modified_result;
    bool only_signs = instruction->encoding == ENCODING_VOP3 && !modifiers->op_sel;
    if (modifiers->modified_result || reads_state || opcode->flags & SETS_EXEC)
        instruction->execute = vector_execute_modified;
    else if (modified)
        instruction->execute = only_signs ? vector_execute_signed : vector_execute_modified;
    else
        instruction->execute = vector_plain_handler(instruction);
    enum flow flow = instruction->flow;
    if (modified && (flow == FLOW_COPY || flow == FLOW_PACKED_COPY || flow == FLOW_AND))
        instruction->flow = FLOW_COMPUTE;
}

/* What is left out here has no meaning that the instruction set's manual gives. */
static bool is_modelled(const struct instruction *instruction, enum encoding first_encoding) {
    const struct modifiers *modifiers = &instruction->modifiers;
    const struct opcode *opcode = modifiers->opcode;
    bool modified = modifiers->modified_sources || modifiers->modified_result;
    if (opcode->flags & ONE_ENCODING &&
        (instruction->encoding != first_encoding || first_encoding == ENCODING_VOP3))
        return false;
    switch (instruction->flow) {
    case FLOW_SWAP: return instruction->src[0].kind == OPERAND_VECTOR;
    case FLOW_READ_LANE: return !modified && instruction->src[1].kind != OPERAND_VECTOR;
    case FLOW_WRITE_LANE:
        return !modified && instruction->src[0].kind != OPERAND_VECTOR &&
               instruction->src[1].kind != OPERAND_VECTOR;
    default: break;
    }
    bool has_floats = type_float_bits(opcode->result) || type_float_bits(opcode->sources[0]);
    return !modifiers->clamp || has_floats || opcode->flags & SATURATES;
}

static void count_flops(struct instruction *instruction, const struct opcode *opcode) {
    unsigned flops = opcode->flags & TWO_FLOPS ? 2 : opcode->flags & ONE_FLOP ? 1 : 0;
    if (opcode->result == TYPE_F64)
        instruction->flops64 = flops;
    else
        instruction->flops32 = type_is_packed(opcode->sources[0]) ? 2 * flops : flops;
    static const char *const slow[] = {"v_exp_",  "v_log_", "v_rcp_", "v_rsq_",
                                       "v_sqrt_", "v_sin_", "v_cos_"};
    for (size_t i = 0; i < sizeof slow / sizeof *slow; i++)
        instruction->modifiers.is_transcendental |=
            strncmp(opcode->name, slow[i], strlen(slow[i])) == 0;
}

void decode_vector(struct decoder *decoder) {
    struct instruction *instruction = decoder->instruction;
    enum encoding first_encoding = instruction->encoding;
    instruction->modifiers =
        (struct modifiers){.opcode = decoder->opcode,
                           .select = {SELECT_DWORD, SELECT_DWORD, SELECT_DWORD},
                           .dst_select = SELECT_DWORD};
    if (instruction->action != ACTION_VECTOR)
        return;
    struct fields fields = read_fields(decoder);
    decode_registers(decoder, &fields);
    count_flops(instruction, decoder->opcode);
    choose_handler(decoder);
    decoder->refused |= !is_modelled(instruction, first_encoding);
}
