/* HIP's atomic functions only hand the value back, so the caller's code after the call decides. */
#include "simulator/device/unused_result.h"

#include "simulator/device/state.h"

enum { MOST_INSTRUCTIONS = 400 };

struct search {
    const struct module *module;
    unsigned vector; /* the register that holds the result */
    unsigned instructions_left;
};

static bool is_in(const struct operand *operand, unsigned vector) {
    return operand->kind == OPERAND_VECTOR && vector - operand->index < operand->dwords;
}

static bool reads(const struct instruction *instruction, unsigned vector) {
    for (unsigned i = 0; i < 3; i++)
        if (is_in(&instruction->src[i], vector))
            return true;
    return instruction_is_access(instruction) && is_in(&instruction->memory.data2, vector);
}

/* Whether it replaces all of the register in the active lanes. */
static bool overwrites(const struct instruction *instruction, unsigned vector) {
    if (!is_in(&instruction->dst, vector))
        return false;
    if (instruction_is_access(instruction))
        return instruction->memory.part == PART_WHOLE;
    return instruction->action == ACTION_VECTOR && !instruction->modifiers.dpp &&
           !instruction->modifiers.modified_result && instruction->flow != FLOW_WRITE_LANE &&
           instruction->flow != FLOW_SWAP;
}

/* Once EXEC has lost lanes, a write may miss some of the lanes that hold the result. */
static bool is_dead_from(struct search *search, uint64_t offset, bool same_lanes) {
    struct instruction instruction;
    while (search->instructions_left && module_decode_at(search->module, offset, &instruction)) {
        search->instructions_left--;
        offset += instruction.length;
        if (reads(&instruction, search->vector) || instruction.writes_mode)
            return false;
        if (same_lanes && overwrites(&instruction, search->vector))
            return true;
        same_lanes &= !instruction.writes_exec || instruction_ends_if(&instruction);
        uint64_t target = offset + (uint64_t)(int64_t)instruction.offset;
        switch (instruction.action) {
        case ACTION_END: return true;
        case ACTION_SET_PC:
        case ACTION_CALL:
        case ACTION_UNSUPPORTED: return false;
        case ACTION_BRANCH:
            if (instruction.condition == CONDITION_ALWAYS)
                offset = target;
            else if (!is_dead_from(search, target, same_lanes))
                return false;
            break;
        default: break;
        }
    }
    return false;
}

static bool is_dead_after(struct site *call, unsigned vector) {
    struct search search = {call->op->module, vector, MOST_INSTRUCTIONS};
    return is_dead_from(&search, call->op->offset + call->op->instruction.length, true);
}

static bool is_within_hips_atomic(const struct site *site) {
    struct site alone = {.op = site->op};
    return site_is_in_atomic_function(&alone) && !site_place(&alone).file;
}

static bool prove(struct site *site) {
    const struct instruction *atomic = &site->op->instruction;
    if (!module_is_strict(site->op->module) || atomic->memory.atomic == ATOMIC_COMPARE_SWAP ||
        !is_within_hips_atomic(site))
        return false;
    while (site && is_within_hips_atomic(site))
        site = site->caller;
    for (unsigned vector = 0; site && vector < atomic->dst.dwords; vector++)
        if (!is_dead_after(site, vector))
            return false;
    return site != NULL;
}

bool unused_result_at(struct site *site) {
    if (site->op->instruction.dst.kind != OPERAND_VECTOR)
        return true;
    if (site->result_is_unused == KNOWN_NOT_YET)
        site->result_is_unused = prove(site) ? KNOWN_YES : KNOWN_NO;
    return site->result_is_unused == KNOWN_YES;
}
