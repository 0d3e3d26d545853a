/* Recording vector arithmetic, and the moves that vanish. */
#include "simulator/device/superblock_recorder.h"

#include "simulator/device/float_result.h"
#include "simulator/isa/opcode.h"
#include "simulator/isa/vector.h"

static bool move_lane(struct recorder *recorder, const struct instruction *instruction) {
    const struct operand *source = &instruction->src[0], *lane = &instruction->src[1];
    if (lane->kind != OPERAND_CONSTANT || instruction->writes_exec)
        return false;
    bool reads = instruction->flow == FLOW_READ_LANE;
    value_id id = reads && source->kind == OPERAND_VECTOR
                      ? row_read_lane(recorder, source->index, lane->value % LANES)
                      : operand_value(recorder, source, 0);
    if (id && reads)
        scalar_write(recorder, instruction->dst.index, id);
    else if (id)
        row_write_lane(recorder, instruction->dst.index, lane->value % LANES, id);
    return id;
}

static bool can_be_recorded(const struct instruction *instruction) {
    const struct modifiers *modifiers = &instruction->modifiers;
    for (unsigned i = 0; i < 3; i++)
        if (instruction->src[i].kind == OPERAND_STATE)
            return false;
    return !instruction->writes_exec && instruction->flow != FLOW_SWAP &&
           instruction->flow != FLOW_MATRIX && !modifiers->dpp &&
           !(modifiers->modified_result && modifiers->dst_unused == UNUSED_PRESERVE);
}

static bool is_same_in_all_lanes(struct recorder *recorder, const struct instruction *instruction,
                                 const struct value_pair sources[4]) {
    for (unsigned i = 0; i <= STEP_IMPLICIT; i++) {
        bool is_mask = i == STEP_IMPLICIT || instruction->modifiers.opcode->sources[i] == TYPE_MASK;
        if (sources[i].low && (is_mask ? record_lanes_in(recorder, sources[i]) == LANES_UNKNOWN
                                       : !record_is_constant(recorder, sources[i])))
            return false;
    }
    return !strstr(instruction->name, "mbcnt");
}

static struct vector_outcome folded(struct recorder *recorder,
                                    const struct instruction *instruction) {
    const struct registers *registers = &recorder->wave->registers;
    const uint32_t(*rows)[LANES] = &registers->vgpr[instruction->dst.index];
    struct vector_outcome outcome = {0};
    if (instruction->dst.dwords > 0)
        outcome.result.low = value_constant(recorder, rows[0][recorder->lane]);
    if (instruction->dst.dwords > 1)
        outcome.result.high = value_constant(recorder, rows[1][recorder->lane]);
    if (instruction->mask_dst.dwords)
        outcome.mask = record_mask(recorder, registers_pair(registers, instruction->mask_dst.index)
                                                 ? LANES_ACTIVE
                                                 : LANES_NONE);
    return outcome;
}

static struct vector_outcome add_step(struct recorder *recorder,
                                      const struct instruction *instruction,
                                      const struct value_pair sources[4]) {
    struct step step = {STEP_VECTOR, .instruction = HEAP_NEW(struct instruction)};
    struct instruction *copy = step.instruction;
    *copy = *instruction;
    /* The quickest handlers take a scalar only as their first source. */
    for (unsigned i = 0; i < 3; i++)
        if (sources[i].low)
            step.in[i] = record_operand(recorder, &copy->src[i], sources[i],
                                        i > 0 && copy->modifiers.opcode->sources[i] != TYPE_MASK);
    if (sources[STEP_IMPLICIT].low)
        step.in[STEP_IMPLICIT] = values_pack(
            recorder, (value_id[]){sources[STEP_IMPLICIT].low, sources[STEP_IMPLICIT].high}, 2,
            false);
    if (copy->execute != vector_execute_modified && copy->execute != vector_execute_signed)
        copy->execute = vector_plain_handler(copy);
    struct vector_outcome outcome = {0};
    if (copy->dst.dwords) {
        step.out[0] = values_new_temporary(recorder, true, copy->dst.dwords);
        outcome.result.low = value_result(recorder, step.out[0], 0);
    }
    if (copy->dst.dwords == 2)
        outcome.result.high = value_result(recorder, step.out[0], 1);
    if (copy->mask_dst.dwords) {
        step.out[1] = values_new_temporary(recorder, false, 2);
        outcome.mask.low = value_result(recorder, step.out[1], 0);
        outcome.mask.high = value_result(recorder, step.out[1], 1);
        value_at(recorder, outcome.mask.low)->is_within_active = true;
    }
    values_add_step(recorder, step);
    return outcome;
}

static bool takes_upper_half(struct recorder *recorder, const struct instruction *instruction,
                             const struct value_pair sources[4]) {
    return strcmp(instruction->name, "v_lshrrev_b64") == 0 &&
           sources[0].low == value_constant(recorder, 32);
}

static struct vector_outcome compute(struct recorder *recorder,
                                     const struct instruction *instruction,
                                     const struct value_pair sources[4]) {
    unsigned chosen = instruction->modifiers.op_sel;
    if (instruction->flow == FLOW_COPY)
        return (struct vector_outcome){.result = sources[0]};
    if (instruction->flow == FLOW_PACKED_COPY)
        return (struct vector_outcome){.result = {chosen & 1 ? sources[0].high : sources[0].low,
                                                  chosen & 2 ? sources[1].high : sources[1].low}};
    if (is_same_in_all_lanes(recorder, instruction, sources))
        return folded(recorder, instruction);
    if (takes_upper_half(recorder, instruction, sources))
        return (struct vector_outcome){.result = {sources[1].high, value_constant(recorder, 0)}};
    struct vector_outcome outcome;
    return record_index_arithmetic(recorder, instruction, sources, &outcome)
               ? outcome
               : add_step(recorder, instruction, sources);
}

/* A NaN or an infinity is left to the full way, which tells the observers. */
static bool require_finite(struct recorder *recorder, struct value_pair result) {
    uint32_t exponent = result.high ? DOUBLE_EXPONENT : FLOAT_EXPONENT;
    value_id highest = result.high ? result.high : result.low;
    if (value_is_constant(recorder, highest))
        return (value_at(recorder, highest)->number & exponent) != exponent;
    values_add_guard(recorder, (struct step){STEP_FINITE, .number = exponent,
                                             .in = {value_slot(recorder, highest)}});
    return true;
}

static void write_mask(struct recorder *recorder, const struct operand *mask,
                       struct value_pair value) {
    if (!mask->dwords)
        return;
    scalar_write(recorder, mask->index, value.low);
    scalar_write(recorder, mask->index + 1, value.high);
}

static bool record_in_active_lanes(struct recorder *recorder) {
    struct decoded_op *op = recorder->before.op;
    const struct instruction *instruction = &op->instruction;
    struct value_pair sources[STEP_IMPLICIT + 1] = {0};
    for (unsigned i = 0; i < 3; i++) {
        sources[i] = record_source(recorder, &instruction->src[i]);
        if (instruction->src[i].kind != OPERAND_NONE && !sources[i].low)
            return false;
    }
    if (instruction->modifiers.opcode->flags & READS_VCC)
        sources[STEP_IMPLICIT] = scalar_read_pair(recorder, SGPR_VCC);
    if (!rows_can_be_written(recorder, instruction->dst.index, instruction->dst.dwords))
        return false;
    struct vector_outcome outcome = compute(recorder, instruction, sources);
    if ((op->result_is_watched && !require_finite(recorder, outcome.result)) ||
        (op->role && !record_pointer_role(recorder, outcome.result.low)))
        return false;
    if (recorder->superblock->is_observed && (instruction->flops32 || instruction->flops64))
        values_add_step(recorder, (struct step){STEP_FLOPS, .op = op});
    for (unsigned dword = 0; dword < instruction->dst.dwords; dword++)
        row_write(recorder, instruction->dst.index + dword,
                  dword ? outcome.result.high : outcome.result.low);
    write_mask(recorder, &instruction->mask_dst, outcome.mask);
    return true;
}

bool record_vector(struct recorder *recorder) {
    const struct decoded_op *op = recorder->before.op;
    const struct instruction *instruction = &op->instruction;
    if (instruction->flow == FLOW_READ_LANE || instruction->flow == FLOW_WRITE_LANE)
        return move_lane(recorder, instruction);
    if (!can_be_recorded(instruction) || op->may_feed_swap)
        return false;
    switch (record_lanes_on(recorder)) {
    case LANES_ACTIVE: return record_in_active_lanes(recorder);
    case LANES_NONE:
        if (op->role || instruction->flops32 || instruction->flops64)
            return false;
        write_mask(recorder, &instruction->mask_dst, record_mask(recorder, LANES_NONE));
        return true;
    default:
        /* With every lane on, the compiler only saves and restores registers. */
        if (instruction->flow != FLOW_COPY || instruction->src[0].kind != OPERAND_VECTOR)
            return false;
        row_copy_whole(recorder, instruction->dst.index, instruction->src[0].index);
        return true;
    }
}

struct vector_outcome record_own_step(struct recorder *recorder, unsigned number, value_id a,
                                      value_id b, value_id c) {
    const struct opcode *opcode = opcode_find(ENCODING_VOP3, number);
    const struct operand row = {.kind = OPERAND_VECTOR, .dwords = 1}, none = {.kind = OPERAND_NONE},
                         mask = {.kind = OPERAND_SCALAR, .dwords = 2};
    const bool compares = opcode->result == TYPE_NONE;
    const struct instruction instruction = {.action = ACTION_VECTOR,
                                            .dst = compares ? none : row,
                                            .mask_dst = compares ? mask : none,
                                            .src = {row, row, c ? row : none},
                                            .modifiers = {.opcode = opcode},
                                            .name = opcode->name};
    return add_step(recorder, &instruction, (struct value_pair[]){{a, 0}, {b, 0}, {c, 0}, {0, 0}});
}

/* Fields */

enum { OPCODE_FIELD = VOP3(456), OPCODE_SIGNED_FIELD, OPCODE_INSERT };

static value_id add_own_step(struct recorder *recorder, unsigned number, value_id a, value_id b,
                             value_id c) {
    return record_own_step(recorder, number, a, b, c).result.low;
}

value_id record_field(struct recorder *recorder, value_id dword, unsigned shift, unsigned width,
                      bool is_signed) {
    uint32_t bits = value_at(recorder, dword)->number;
    if (value_is_constant(recorder, dword))
        return value_constant(recorder, is_signed ? (uint32_t)bits_signed_field(bits, shift, width)
                                                  : bits_field(bits, shift, width));
    return add_own_step(recorder, is_signed ? OPCODE_SIGNED_FIELD : OPCODE_FIELD, dword,
                        value_constant(recorder, shift), value_constant(recorder, width));
}

value_id record_with_field(struct recorder *recorder, value_id dword, unsigned shift,
                           unsigned width, value_id field) {
    uint32_t mask = ((1u << width) - 1) << shift;
    if (record_is_constant(recorder, (struct value_pair){dword, field}))
        return value_constant(recorder, (value_at(recorder, dword)->number & ~mask) |
                                            (value_at(recorder, field)->number << shift & mask));
    if (shift)
        field =
            add_own_step(recorder, OPCODE_SHIFT_LEFT, value_constant(recorder, shift), field, 0);
    return add_own_step(recorder, OPCODE_INSERT, value_constant(recorder, mask), field, dword);
}
