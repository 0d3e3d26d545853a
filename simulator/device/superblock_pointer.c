/* Recording the checks that bounds.c makes of additions to pointers. A sum that leaves its variable
 * takes an exit, and the full way follows it from there. */
#include "simulator/device/superblock_recorder.h"

#include "simulator/device/bounds.h"

static bool is_no_pointer(const struct recorder *recorder, value_id high) {
    return value_is_constant(recorder, high) &&
           !bounds_may_point_to_variable(recorder->wave, value_at(recorder, high)->number);
}

/* Each side is a value_pair. If all is constant, the instruction's own run has shown the answer. */
static void check_sum(struct recorder *recorder, const struct value_pair *sides, unsigned count,
                      value_id result) {
    const struct before *before = &recorder->before;
    struct step step = {STEP_SUM, .op = before->op, .number = before->sgpr[SGPR_FRAME_POINTER],
                        .stack = before->sgpr[SGPR_STACK_POINTER]};
    bool is_constant = value_is_constant(recorder, result);
    for (unsigned i = 0; i < count; i++)
        is_constant &= record_is_constant(recorder, sides[i]);
    unsigned at = 0;
    for (unsigned i = 0; i < count; i++) {
        if (is_no_pointer(recorder, sides[i].high))
            continue;
        step.in[at + SUM_LOW] = value_slot(recorder, sides[i].low);
        step.in[at + SUM_HIGH] = value_slot(recorder, sides[i].high);
        at += SUM_SIDE;
    }
    if (!at)
        return;
    record_require_frame(recorder);
    if (is_constant)
        return;
    step.in[SUM_RESULT] = value_slot(recorder, result);
    values_add_guard(recorder, step);
}

static bool record_join(struct recorder *recorder, value_id result) {
    const struct decoded_op *op = recorder->before.op;
    const struct operand *sources = op->instruction.src;
    if (recorder->join && bounds_joins_with(recorder->join, op)) {
        value_id zero = value_constant(recorder, 0);
        if (operand_value(recorder, &sources[recorder->join_side], 0) != zero)
            return false;
        check_sum(recorder, &(struct value_pair){zero, value_constant(recorder, APERTURE_SHARED)},
                  1, result);
        recorder->join = NULL;
        return true;
    }
    const struct decoded_op *join = NULL;
    unsigned join_side = 0;
    for (unsigned side = 0; side < JOIN_SOURCES && sources[side].kind != OPERAND_NONE; side++) {
        value_id id = operand_value(recorder, &sources[side], 0);
        if (recorder->before.sources[side][0] == APERTURE_SHARED) {
            value_require(recorder, id, APERTURE_SHARED);
            join = op;
            join_side = side;
        } else if (!value_is_constant(recorder, id)) {
            values_add_guard(recorder, (struct step){STEP_DIFFERS, .number = APERTURE_SHARED,
                                                     .in = {value_slot(recorder, id)}});
        }
    }
    recorder->join = join;
    recorder->join_side = join_side;
    return true;
}

bool record_pointer_role(struct recorder *recorder, value_id result) {
    const struct decoded_op *op = recorder->before.op;
    const struct operand *sources = op->instruction.src;
    struct value_pair sides[2];
    switch (op->role) {
    case ROLE_ADDS_LOW:
        /* The full way looks at a scalar sum in every lane. */
        for (unsigned side = 0; side < 2; side++)
            (op->instruction.action == ACTION_SCALAR ? row_write_whole : row_write)(
                recorder, ROW_ADDEND + side, operand_value(recorder, &sources[side], 0));
        recorder->lower = &op->instruction;
        recorder->lower_sum = result;
        return true;
    case ROLE_ADDS_HIGH:
        if (!recorder->lower)
            return false;
        for (unsigned side = 0; side < 2; side++)
            sides[side] = (struct value_pair){row_read(recorder, ROW_ADDEND + side),
                                              operand_value(recorder, &sources[side], 0)};
        check_sum(recorder, sides, 2, recorder->lower_sum);
        recorder->lower = NULL;
        return true;
    case ROLE_ADDS_PRODUCT:
        sides[0] = record_source(recorder, &sources[2]);
        check_sum(recorder, sides, 1, result);
        return true;
    default: return record_join(recorder, result);
    }
}
