/* Recording the arithmetic of indices. A strict build works out each signed sum and product twice,
 * to see whether it overflows, and widens each index to 64 bits. Where this wavefront's numbers are
 * in range, a guard requires that of the later ones too (exact.h), and the rest folds away. */
#include "simulator/device/superblock_recorder.h"

#include "simulator/isa/opcode.h"
#include "simulator/isa/vector.h"

enum {
    OPCODE_ADD = VOP2(52),
    OPCODE_SUBTRACT,
    OPCODE_MULTIPLY = VOP3(645),
    OPCODE_MULTIPLY_HIGH = VOP3(647),
    OPCODE_ADD_SIGNED = VOP3(668),
    OPCODE_SUBTRACT_SIGNED,
    OPCODE_DIFFER = VOPC(205),
    OPCODE_COMPARE_32 = VOPC(200),
    OPCODE_COMPARE_64 = VOPC(232),
    COMPARISONS = 8,
};

/* Of the instruction's first two sources, or only the second. */
static bool is_exact_now(const struct recorder *recorder, enum exact kind) {
    const uint32_t(*rows)[LANES] = recorder->before.rows;
    uint32_t result[LANES];
    return !(recorder->active & exact_compute(kind, rows[kind == EXACT_INDEX], rows[1], result));
}

/* 0 if the wavefront's own numbers are out of range. */
static value_id require_exact(struct recorder *recorder, enum exact kind, value_id a, value_id b) {
    if (!is_exact_now(recorder, kind))
        return 0;
    struct step step = {STEP_EXACT, .number = kind,
                        .in = {value_slot(recorder, a), value_slot(recorder, b)},
                        .out = {values_new_temporary(recorder, true, 1)}};
    values_add_guard(recorder, step);
    value_id result = value_result(recorder, step.out[0], 0);
    value_at(recorder, result)->is_small_index = kind == EXACT_PRODUCT;
    if (kind <= EXACT_PRODUCT)
        recorder->last_exact = (struct exact_result){kind, a, b, result};
    return result;
}

/* The instruction's second source. */
static bool require_small(struct recorder *recorder, value_id index) {
    if (!value_at(recorder, index)->is_small_index &&
        !require_exact(recorder, EXACT_INDEX, index, index))
        return false;
    value_at(recorder, index)->is_small_index = true;
    return true;
}

/* The wrapping instruction follows the one that looks for an overflow. */
static value_id known_result(const struct recorder *recorder, enum exact kind, value_id a,
                             value_id b) {
    const struct exact_result *last = &recorder->last_exact;
    bool is_same = (last->a == a && last->b == b) ||
                   (kind != EXACT_DIFFERENCE && last->a == b && last->b == a);
    return last->kind == kind && is_same ? last->result : 0;
}

/* 0 if there is no shorter way to it. */
static value_id dword_result(struct recorder *recorder, unsigned number, bool clamps, value_id a,
                             value_id b) {
    const value_id zero = value_constant(recorder, 0);
    if (number == OPCODE_ADD_SIGNED || number == OPCODE_SUBTRACT_SIGNED)
        return require_exact(recorder, number == OPCODE_ADD_SIGNED ? EXACT_SUM : EXACT_DIFFERENCE,
                             a, b);
    switch (clamps ? 0 : number) {
    case OPCODE_ADD: return known_result(recorder, EXACT_SUM, a, b);
    case OPCODE_SUBTRACT: return known_result(recorder, EXACT_DIFFERENCE, a, b);
    case OPCODE_MULTIPLY: return known_result(recorder, EXACT_PRODUCT, a, b);
    case OPCODE_MULTIPLY_HIGH: return require_exact(recorder, EXACT_PRODUCT, a, b) ? zero : 0;
    case OPCODE_SHIFT_RIGHT_SIGNED:
        return a == value_constant(recorder, 31) && require_small(recorder, b) ? zero : 0;
    case OPCODE_ADD_CARRY_OUT: return require_exact(recorder, EXACT_ADDRESS, a, b);
    default: return 0;
    }
}

bool record_index_arithmetic(struct recorder *recorder, const struct instruction *instruction,
                             const struct value_pair sources[4], struct vector_outcome *outcome) {
    if (instruction->execute == vector_execute_modified ||
        instruction->execute == vector_execute_signed)
        return false;
    const unsigned number = instruction->modifiers.opcode->number;
    const struct value_pair a = sources[0], b = sources[1];
    const value_id zero = value_constant(recorder, 0);
    *outcome = (struct vector_outcome){.mask = record_mask(recorder, LANES_NONE)};
    if (number == OPCODE_DIFFER)
        return a.low == b.low;
    if (number - OPCODE_COMPARE_64 < COMPARISONS && a.high == zero && b.high == zero) {
        *outcome = record_own_step(recorder, number - OPCODE_COMPARE_64 + OPCODE_COMPARE_32, a.low,
                                   b.low, 0);
        return true;
    }
    if (number == OPCODE_ADD_CARRY_IN) {
        outcome->result.low = a.low == zero ? b.low : a.low;
        return (a.low == zero || b.low == zero) &&
               record_lanes_in(recorder, sources[2]) == LANES_NONE;
    }
    if (number == OPCODE_SHIFT_LEFT_64) {
        if (b.high != zero || !value_is_constant(recorder, a.low) ||
            value_at(recorder, a.low)->number > LARGEST_SCALING || !require_small(recorder, b.low))
            return false;
        outcome->result = (struct value_pair){
            record_own_step(recorder, OPCODE_SHIFT_LEFT, a.low, b.low, 0).result.low, zero};
        return true;
    }
    outcome->result.low =
        dword_result(recorder, number, instruction->modifiers.clamp, a.low, b.low);
    return outcome->result.low;
}
