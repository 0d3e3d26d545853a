/* Searching the code after an atomic for an instruction that reads its result. */
#include "simulator/device/unused_result.h"

#include "simulator/device/state.h"

enum { MOST_INSTRUCTIONS = 400 };

/* What is known of the lanes that are active, against those that hold the result. */
enum lanes_known {
    LANES_COVER,       /* they include all those */
    LANES_ANY,         /* a write may miss some */
    LANES_OVERWRITTEN, /* none of them holds it any more, but others may */
};

struct visit {
    uint64_t offset;
    enum lanes_known lanes;
};

struct search {
    const struct module *module;
    unsigned vector; /* the register that holds the result */
    unsigned visit_count;
    struct visit visits[MOST_INSTRUCTIONS];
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

static bool has_visited(const struct search *search, struct visit visit) {
    for (const struct visit *each = search->visits; each < search->visits + search->visit_count;
         each++)
        if (each->offset == visit.offset && each->lanes == visit.lanes)
            return true;
    return false;
}

static enum lanes_known after_change_of_exec(const struct instruction *instruction,
                                             enum lanes_known lanes) {
    bool stays = lanes == LANES_COVER ? instruction_ends_if(instruction)
                                      : instruction_narrows_exec(instruction);
    return stays ? lanes : LANES_ANY;
}

static bool is_dead_from(struct search *search, struct visit at) {
    while (!has_visited(search, at)) {
        struct instruction instruction;
        if (search->visit_count == MOST_INSTRUCTIONS ||
            !module_decode_at(search->module, at.offset, &instruction) || instruction.writes_mode)
            return false;
        search->visits[search->visit_count++] = at;
        at.offset += instruction.length;
        if (reads(&instruction, search->vector) &&
            (at.lanes != LANES_OVERWRITTEN || instruction_crosses_lanes(&instruction)))
            return false;
        if (overwrites(&instruction, search->vector)) {
            if (at.lanes == LANES_COVER)
                return true;
            at.lanes = LANES_OVERWRITTEN;
        }
        if (instruction.writes_exec)
            at.lanes = after_change_of_exec(&instruction, at.lanes);
        struct visit target = {at.offset + (uint64_t)(int64_t)instruction.offset, at.lanes};
        switch (instruction.action) {
        case ACTION_END: return true;
        case ACTION_SET_PC:
        case ACTION_CALL:
        case ACTION_UNSUPPORTED: return false;
        case ACTION_BRANCH:
            if (instruction.condition == CONDITION_ALWAYS)
                at = target;
            else if (!is_dead_from(search, target))
                return false;
            break;
        default: break;
        }
    }
    return true;
}

static bool is_dead_at(const struct module *module, uint64_t offset, unsigned vector) {
    return is_dead_from(&(struct search){.module = module, .vector = vector},
                        (struct visit){offset, LANES_COVER});
}

static bool is_within_hips_atomic(const struct site *site) {
    struct site alone = {.op = site->op};
    return site_is_in_atomic_function(&alone) && !site_place(&alone).file;
}

/* HIP's atomic functions only hand the value back, so the caller's code after the call decides. */
static bool is_dropped_by_caller(struct site *site) {
    const struct operand *result = &site->op->instruction.dst;
    if (!is_within_hips_atomic(site))
        return false;
    while (site && is_within_hips_atomic(site))
        site = site->caller;
    for (unsigned vector = 0; site && vector < result->dwords; vector++)
        if (!is_dead_at(site->op->module, site->op->offset + site->op->instruction.length, vector))
            return false;
    return site != NULL;
}

static bool is_copy(const struct instruction *instruction) {
    return instruction->flow == FLOW_COPY || instruction->flow == FLOW_PACKED_COPY;
}

/* From an inlined compare-and-swap to the end of its loop, the result is only compared and copied.
 * Then the guess, the sum, the result and the copies must all be dead. */
static bool is_dropped_after_loop(const struct decoded_op *swap) {
    enum { LOOP_TAIL = 12, FIRST_COPY = 3 };
    struct operand holders[FIRST_COPY + LOOP_TAIL] = {
        swap->instruction.dst, swap->instruction.src[1], swap->instruction.memory.data2};
    unsigned count = FIRST_COPY;
    uint64_t offset = swap->offset + swap->instruction.length;
    struct instruction next = {0};
    for (unsigned i = 0; next.action != ACTION_BRANCH; i++, offset += next.length) {
        if (i == LOOP_TAIL || !module_decode_at(swap->module, offset, &next))
            return false;
        if (next.action == ACTION_VECTOR
                ? !is_copy(&next) && next.flow != FLOW_COMPARE
                : next.action > ACTION_WAIT && next.action != ACTION_BRANCH)
            return false;
        if (is_copy(&next))
            holders[count++] = next.dst;
    }
    if (next.condition != CONDITION_EXECNZ ||
        offset + (uint64_t)(int64_t)next.offset > swap->offset)
        return false;
    for (const struct operand *holder = holders; holder < holders + count; holder++)
        for (unsigned dword = 0; holder->kind == OPERAND_VECTOR && dword < holder->dwords; dword++)
            if (!is_dead_at(swap->module, offset, holder->index + dword))
                return false;
    return true;
}

static bool prove(struct site *site) {
    bool swaps = site->op->instruction.memory.atomic == ATOMIC_COMPARE_SWAP;
    if (swaps && !site_is_in_atomic_add(site))
        return false;
    return module_is_strict(site->op->module) ? is_dropped_by_caller(site)
                                              : swaps && is_dropped_after_loop(site->op);
}

bool unused_result_at(struct site *site) {
    if (site->op->instruction.dst.kind != OPERAND_VECTOR)
        return true;
    if (site->result_is_unused == KNOWN_NOT_YET)
        site->result_is_unused = prove(site) ? KNOWN_YES : KNOWN_NO;
    return site->result_is_unused == KNOWN_YES;
}
