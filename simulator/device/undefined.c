/* Following undefined values through arithmetic. Where it cannot tell, it takes a value as defined.
 */
#include "simulator/device/undefined.h"

#include "simulator/device/state.h"

enum { WIDEST_RESULT = 4 };

static void take_origin(struct taint *to, const struct taint *from) {
    to->site = from->site;
    to->allocation = from->allocation;
    to->origin = from->origin;
    to->frame_offset = from->frame_offset;
}

void taint_assign(struct taint *to, const struct taint *from, lane_mask lanes) {
    static const struct taint defined;
    from = from ? from : &defined;
    if (taint_any(from) & lanes)
        take_origin(to, from);
    for (unsigned byte = 0; byte < DWORD_BYTES; byte++)
        to->undefined[byte] = (to->undefined[byte] & ~lanes) | (from->undefined[byte] & lanes);
    to->computed = (to->computed & ~lanes) | (from->computed & lanes);
}

void taint_spoil(struct taint *taint, lane_mask lanes) {
    for (unsigned byte = 0; byte < DWORD_BYTES; byte++)
        taint->undefined[byte] |= lanes;
}

/* NULL for a defined value. */
static const struct taint *taint_of(const struct wave *wave, const struct operand *operand,
                                    unsigned dword) {
    if (operand->kind == OPERAND_VECTOR)
        return &wave->taints[operand->index + dword];
    bool undefined = operand->kind == OPERAND_SCALAR && !operand->is_mask &&
                     wave->scalar_undefined[operand->index + dword];
    return undefined ? &wave->scalar_taint : NULL;
}

lane_mask undefined_lanes(const struct wave *wave, const struct operand *operand,
                          const struct taint **which) {
    lane_mask lanes = 0;
    for (unsigned dword = 0; dword < operand->dwords; dword++) {
        const struct taint *taint = taint_of(wave, operand, dword);
        if (taint && taint_whole(taint) & registers_exec(&wave->registers)) {
            lanes |= taint_whole(taint);
            *which = taint;
        }
    }
    return lanes & registers_exec(&wave->registers);
}

static inline bool holds_any(const struct wave *wave, const struct operand *operand,
                             lane_mask lanes) {
    lane_mask found = 0;
    if (operand->kind == OPERAND_VECTOR)
        for (unsigned dword = 0; dword < operand->dwords; dword++)
            found |= taint_any(&wave->taints[operand->index + dword]) & lanes;
    else if (operand->kind == OPERAND_SCALAR)
        for (unsigned dword = 0; dword < operand->dwords; dword++)
            found |= wave->scalar_undefined[operand->index + dword];
    return found;
}

static lane_mask lanes_used(const struct wave *wave, const struct instruction *instruction) {
    return instruction_crosses_lanes(instruction) ? ALL_LANES : registers_exec(&wave->registers);
}

bool undefined_is_read(const struct wave *wave, const struct instruction *instruction) {
    lane_mask lanes = lanes_used(wave, instruction);
    for (unsigned i = 0; i < 3; i++)
        if (holds_any(wave, &instruction->src[i], lanes))
            return true;
    return instruction_is_access(instruction) && holds_any(wave, &instruction->memory.data2, lanes);
}

bool undefined_concerns(const struct wave *wave, const struct instruction *instruction) {
    if (wave->history.choice.lanes &&
        (instruction->flow == FLOW_COMPARE ||
         (instruction->action == ACTION_STORE && instruction->memory.space != SPACE_BUFFER)))
        return true;
    lane_mask lanes = lanes_used(wave, instruction);
    return undefined_is_read(wave, instruction) || holds_any(wave, &instruction->dst, lanes) ||
           holds_any(wave, &instruction->mask_dst, lanes);
}

void undefined_report(struct wave *wave, struct decoded_op *op, const struct taint *taint,
                      lane_mask lanes, enum use use) {
    incident_note(wave, lanes,
                  &(struct incident){.type = INCIDENT_UNDEFINED,
                                     .site = taint->site,
                                     .other = wave_site(wave, op),
                                     .doubtful = !wave->launch->strict,
                                     .origin = taint->origin,
                                     .use = use,
                                     .offset = taint->frame_offset,
                                     .allocation = taint->allocation});
}

void undefined_shuffle(struct wave *wave, struct decoded_op *op, const struct taint *from,
                       const int8_t sources[LANES], lane_mask idle, struct taint *to) {
    *to = (struct taint){0};
    if (from && taint_any(from)) {
        take_origin(to, from);
        EACH_LANE(lane) {
            if (sources[lane] < 0)
                continue;
            for (unsigned byte = 0; byte < DWORD_BYTES; byte++)
                to->undefined[byte] |= (from->undefined[byte] >> sources[lane] & 1) << lane;
            to->computed |= (from->computed >> sources[lane] & 1) << lane;
        }
    }
    if (idle) {
        take_origin(to, &(struct taint){.site = wave_site(wave, op), .origin = ORIGIN_IDLE_LANE});
        taint_spoil(to, idle);
        to->computed |= idle;
    }
}

static void set_scalars(struct wave *wave, const struct operand *operand,
                        const struct taint *undefined) {
    if (operand->kind != OPERAND_SCALAR)
        return;
    for (unsigned dword = 0; dword < operand->dwords; dword++)
        wave->scalar_undefined[operand->index + dword] = undefined != NULL;
    if (undefined) {
        take_origin(&wave->scalar_taint, undefined);
        taint_spoil(&wave->scalar_taint, ALL_LANES);
    }
}

/* Such as v_pk_mul_f32, which computes two floats that have nothing to do with each other. */
static bool works_on_pairs(const struct instruction *instruction) {
    return instruction->encoding == ENCODING_VOP3P && instruction->dst.dwords == 2;
}

/* What this dword of the result takes from a source. */
static struct operand source_for(const struct instruction *instruction, unsigned i,
                                 unsigned dword) {
    struct operand source = instruction->src[i];
    if (works_on_pairs(instruction) && source.dwords == 2) {
        const struct modifiers *modifiers = &instruction->modifiers;
        source.index += (dword ? modifiers->op_sel_hi : modifiers->op_sel) >> i & 1;
        source.dwords = 1;
    }
    return source;
}

/* A lane's result is undefined if any source is, in that lane. */
static struct taint computed_from(struct wave *wave, struct decoded_op *op,
                                  const struct instruction *instruction, unsigned dword) {
    struct taint result = {0};
    for (unsigned i = 0; i < 3; i++) {
        const struct taint *source = NULL;
        struct operand operand = source_for(instruction, i, dword);
        lane_mask lanes = undefined_lanes(wave, &operand, &source);
        struct taint moved;
        if (lanes && i == 0 && instruction->action == ACTION_VECTOR && instruction->modifiers.dpp) {
            int8_t sources[LANES];
            instruction_dpp_sources(instruction, registers_exec(&wave->registers), sources);
            undefined_shuffle(wave, op, source, sources, 0, &moved);
            lanes = taint_whole(&moved);
        }
        if (lanes) {
            take_origin(&result, source);
            taint_spoil(&result, lanes);
            result.computed |= lanes;
        }
    }
    return result;
}

/* Assigning to a bit-field reads its neighbours and masks its own old bits out, which is no
 * mistake. Masks that only narrow a bool, a byte or a short do not count as that. */
static bool may_clear_a_field(const struct wave *wave, const struct instruction *instruction) {
    if (instruction->flow != FLOW_AND && instruction->flow != FLOW_AND_OR)
        return false;
    for (unsigned i = 0; i < 2; i++) {
        const struct operand *operand = &instruction->src[i];
        if (operand->kind == OPERAND_VECTOR || taint_of(wave, operand, 0))
            continue;
        uint32_t mask = operand->kind == OPERAND_SCALAR ? wave->registers.sgpr[operand->index]
                                                        : (uint32_t)operand->value;
        return mask != 1 && mask != UINT8_MAX && mask != UINT16_MAX;
    }
    return false;
}

/* `v = other > v ? other : v` branches at -O0, and sqrtf() compares, also in lanes whose result is
 * thrown away. So a choice made on an undefined value counts once it can show: in a store by that
 * lane, or in one that the choice guards. */
static void compare(struct wave *wave, struct decoded_op *op, const struct taint *result) {
    struct undefined_choice *choice = &wave->history.choice;
    lane_mask lanes = taint_whole(result);
    if (registers_exec(&wave->registers) & choice->lanes)
        choice->is_guarding = false;
    /* Optimised code compares values that it then discards. */
    bool strict = wave->launch->strict;
    if (!lanes || (!strict && result->origin != ORIGIN_GLOBAL) || module_is_overflow_test(op))
        return;
    struct site *site = wave_site(wave, op);
    if (result->origin == ORIGIN_GLOBAL && (!strict || site_is_learners(site)))
        undefined_report(wave, op, result, lanes, USE_BRANCH);
    else if (site_is_learners(site))
        *choice = (struct undefined_choice){*result, site, choice->lanes | lanes, true, true};
    /* A header's max() guards nothing. */
    else if (result->origin != ORIGIN_IDLE_LANE && !(choice->lanes && choice->is_learners))
        *choice = (struct undefined_choice){*result, site, choice->lanes | lanes, false, false};
}

static void report_choice(struct wave *wave, lane_mask lanes, bool tolerable) {
    struct undefined_choice *choice = &wave->history.choice;
    incident_note(wave, lanes,
                  &(struct incident){.type = INCIDENT_UNDEFINED,
                                     .site = choice->value.site,
                                     .other = choice->comparison,
                                     .tolerable = tolerable,
                                     .origin = choice->value.origin,
                                     .use = USE_BRANCH,
                                     .offset = choice->value.frame_offset,
                                     .allocation = choice->value.allocation});
    choice->lanes &= ~lanes;
}

void undefined_note_store(struct wave *wave, lane_mask lanes) {
    const struct undefined_choice *choice = &wave->history.choice;
    report_choice(wave, choice->is_guarding && lanes ? choice->lanes : choice->lanes & lanes,
                  false);
}

/* The choice may have kept the lanes from a store. They are spare only if a later test did that. */
void undefined_note_end(struct wave *wave) {
    const struct undefined_choice *choice = &wave->history.choice;
    if (choice->is_learners && choice->value.origin != ORIGIN_IDLE_LANE)
        report_choice(wave, choice->lanes,
                      !choice->is_guarding && wave->history.state == WAVE_ENDED);
}

static unsigned lane_named(const struct wave *wave, const struct operand *operand) {
    lane_mask exec = registers_exec(&wave->registers);
    if (operand->kind == OPERAND_NONE)
        return exec ? (unsigned)__builtin_ctzll(exec) : 0;
    return (operand->kind == OPERAND_SCALAR ? wave->registers.sgpr[operand->index]
                                            : (unsigned)operand->value) %
           LANES;
}

static void read_lane(struct wave *wave, const struct instruction *instruction) {
    const struct taint *source = taint_of(wave, &instruction->src[0], 0);
    bool undefined = source && taint_whole(source) >> lane_named(wave, &instruction->src[1]) & 1;
    set_scalars(wave, &instruction->dst, undefined ? source : NULL);
}

/* Fills in the state of each dword of the result. */
static void find_results(struct wave *wave, struct decoded_op *op,
                         const struct instruction *instruction,
                         struct taint results[WIDEST_RESULT]) {
    const struct operand *src = instruction->src;
    switch (instruction->modifiers.dpp ? FLOW_COMPUTE : instruction->flow) {
    case FLOW_COPY: taint_assign(&results[0], taint_of(wave, &src[0], 0), ALL_LANES); return;
    case FLOW_PACKED_COPY:
        for (unsigned i = 0; i < 2; i++)
            taint_assign(&results[i],
                         taint_of(wave, &src[i], instruction->modifiers.op_sel >> i & 1),
                         ALL_LANES);
        return;
    case FLOW_SELECT: {
        lane_mask second = src[2].kind == OPERAND_SCALAR
                               ? registers_pair(&wave->registers, src[2].index)
                               : src[2].value;
        taint_assign(&results[0], taint_of(wave, &src[0], 0), ~second);
        taint_assign(&results[0], taint_of(wave, &src[1], 0), second);
        return;
    }
    default: break;
    }
    results[0] = computed_from(wave, op, instruction, 0);
    if (results[0].computed && may_clear_a_field(wave, instruction))
        results[0] = (struct taint){0};
    for (unsigned dword = 1; dword < WIDEST_RESULT; dword++)
        results[dword] = results[0];
    if (works_on_pairs(instruction))
        results[1] = computed_from(wave, op, instruction, 1);
}

void undefined_flow(struct wave *wave, struct decoded_op *op,
                    const struct instruction *instruction) {
    const struct operand *dst = &instruction->dst;
    if (instruction->flow == FLOW_READ_LANE) {
        read_lane(wave, instruction);
    } else if (instruction->flow == FLOW_WRITE_LANE) {
        taint_assign(&wave->taints[dst->index], taint_of(wave, &instruction->src[0], 0),
                     (lane_mask)1 << lane_named(wave, &instruction->src[1]));
    } else if (instruction->flow == FLOW_MATRIX) {
        undefined_flow_through_matrix(wave, instruction);
    } else if (instruction->flow == FLOW_SWAP) {
        struct taint *one = &wave->taints[dst->index],
                     *other = &wave->taints[instruction->src[0].index], kept = *one;
        taint_assign(one, other, registers_exec(&wave->registers));
        taint_assign(other, &kept, registers_exec(&wave->registers));
    } else if (instruction->action == ACTION_SCALAR || instruction->flow == FLOW_COMPARE) {
        struct taint result = computed_from(wave, op, instruction, 0);
        if (instruction->flow == FLOW_COMPARE)
            compare(wave, op, &result);
        set_scalars(wave, dst,
                    instruction->action == ACTION_SCALAR && result.computed ? &result : NULL);
    } else if (dst->kind == OPERAND_VECTOR) {
        struct taint results[WIDEST_RESULT] = {0};
        find_results(wave, op, instruction, results);
        for (unsigned dword = 0; dword < dst->dwords && dword < WIDEST_RESULT; dword++)
            taint_assign(&wave->taints[dst->index + dword], &results[dword],
                         registers_exec(&wave->registers));
    }
    set_scalars(wave, &instruction->mask_dst, NULL);
}
