/* The operands of SOP1, SOP2, SOPC, SOPK and SOPP instructions. */
#include "simulator/isa/decoder.h"
#include "simulator/isa/scalar.h"

static int32_t branch_offset(const struct decoder *decoder) {
    return bits_signed_field(decoder->first, 0, 16) * 4;
}

static void decode_sources(struct decoder *decoder) {
    struct instruction *instruction = decoder->instruction;
    const struct opcode *opcode = decoder->opcode;
    instruction->src[0] = decode_source(decoder, first_field(decoder, 0, 8), opcode->sources[0]);
    if (opcode->flags & READS_DST)
        instruction->src[1] = instruction->dst;
    else if (opcode->flags & READS_M0)
        instruction->src[1] = decode_sgpr(decoder, SGPR_M0, 1);
    else
        instruction->src[1] =
            decode_source(decoder, first_field(decoder, 8, 8), opcode->sources[1]);
    if (instruction->encoding == ENCODING_SOPC && opcode->flags & SETS_M0)
        instruction->offset = (int32_t)first_field(decoder, 8, 4);
}

static void decode_hardware_register(struct decoder *decoder) {
    struct instruction *instruction = decoder->instruction;
    instruction->offset = (int32_t)first_field(decoder, 0, 16);
    if (!scalar_models_hardware_register(hardware_field_of(instruction->offset).id,
                                         instruction->dst.kind == OPERAND_NONE))
        decoder->refused = true;
}

static void decode_sopk(struct decoder *decoder) {
    struct instruction *instruction = decoder->instruction;
    const struct opcode *opcode = decoder->opcode;
    unsigned next = 0;
    if (opcode->flags & READS_DST)
        instruction->src[next++] = decode_sgpr(decoder, first_field(decoder, 16, 7), 1);
    else if (opcode->flags & LITERAL_LAST)
        instruction->src[next++] = decode_source(decoder, CODE_LITERAL, TYPE_U32);

    enum value_type type = opcode->sources[next];
    if (opcode->action == ACTION_CALL)
        instruction->offset = branch_offset(decoder);
    else if (type == TYPE_NONE)
        decode_hardware_register(decoder);
    else
        instruction->src[next] = (struct operand){
            .kind = OPERAND_CONSTANT,
            .dwords = 1,
            .value = type == TYPE_I32 ? (uint32_t)bits_signed_field(decoder->first, 0, 16)
                                      : first_field(decoder, 0, 16)};
}

static void decode_sopp(struct decoder *decoder) {
    struct instruction *instruction = decoder->instruction;
    enum condition condition = instruction->condition;
    instruction->offset = instruction->action == ACTION_BRANCH
                              ? branch_offset(decoder)
                              : (int32_t)first_field(decoder, 0, 16);

    if (condition == CONDITION_VCCZ || condition == CONDITION_VCCNZ)
        instruction->src[0] = decode_source(decoder, SGPR_VCC, TYPE_MASK);
}

void decode_scalar(struct decoder *decoder) {
    struct instruction *instruction = decoder->instruction;
    const struct opcode *opcode = decoder->opcode;
    instruction->dst = opcode->flags & SETS_M0 ? decode_sgpr(decoder, SGPR_M0, 1)
                                               : decode_sgpr(decoder, first_field(decoder, 16, 7),
                                                             type_dwords(opcode->result));
    if (instruction->encoding == ENCODING_SOPK)
        decode_sopk(decoder);
    else if (instruction->encoding == ENCODING_SOPP)
        decode_sopp(decoder);
    else
        decode_sources(decoder);

    enum operand_kind first = instruction->src[0].kind;
    if (instruction->action != ACTION_SCALAR)
        decoder->refused |= first != OPERAND_NONE && first != OPERAND_SCALAR;
    else if (first == OPERAND_STATE || instruction->src[1].kind == OPERAND_STATE)
        instruction->execute = scalar_execute_with_state;
}
