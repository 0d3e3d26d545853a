/* The interpreter's inner loop. An indirect call costs as much as a small instruction does, so the
 * commonest of those are carried out here. */
#include "simulator/device/shortcut.h"

#include "simulator/device/access.h"
#include "simulator/device/bounds.h"
#include "simulator/device/dispatch.h"
#include "simulator/device/idiom.h"

static enum shortcut for_arithmetic(const struct instruction *instruction) {
    const struct operand *dst = &instruction->dst, *sources = instruction->src;
    if (instruction->writes_mode)
        return SHORTCUT_NONE;
    if (instruction->action != ACTION_SCALAR || dst->dwords != 2)
        return SHORTCUT_COMPUTE;
    /* An AND that reads EXEC without naming it is s_and_saveexec_b64. */
    if (instruction->flow == FLOW_AND && sources[1].kind == OPERAND_NONE &&
        sources[0].kind == OPERAND_SCALAR)
        return SHORTCUT_BEGIN_IF;
    return instruction_ends_if(instruction) ? SHORTCUT_END_IF : SHORTCUT_COMPUTE;
}

static enum shortcut for_access(const struct instruction *instruction) {
    const struct memory_access *memory = &instruction->memory;
    bool loads = instruction->action == ACTION_LOAD;
    if (memory->part != PART_WHOLE || (loads && memory->coherent && memory->space != SPACE_BUFFER))
        return SHORTCUT_NONE;
    switch (memory->space) {
    case SPACE_SHARED:
        if (memory->bytes < DWORD_BYTES || instruction->offset % DWORD_BYTES ||
            (memory->paired && !loads))
            return SHORTCUT_NONE;
        return loads ? SHORTCUT_SHARED_LOAD : SHORTCUT_SHARED_STORE;
    case SPACE_GLOBAL: return SHORTCUT_GLOBAL;
    case SPACE_FLAT: return SHORTCUT_FLAT;
    case SPACE_BUFFER:
        return memory->bytes >= DWORD_BYTES && instruction->src[0].kind == OPERAND_NONE
                   ? SHORTCUT_SPILL
                   : SHORTCUT_NONE;
    default: return SHORTCUT_NONE;
    }
}

enum shortcut shortcut_for(const struct instruction *instruction) {
    const struct operand *extra = &instruction->memory.scalar_offset;
    if (instruction->execute)
        return for_arithmetic(instruction);
    switch (instruction->action) {
    case ACTION_BRANCH: return SHORTCUT_BRANCH;
    case ACTION_NOTHING:
    case ACTION_WAIT: return SHORTCUT_NOTHING;
    case ACTION_LOAD:
    case ACTION_STORE: return for_access(instruction);
    case ACTION_SCALAR_LOAD:
        return instruction->src[0].dwords == 2 && extra->kind != OPERAND_SCALAR && !extra->value
                   ? SHORTCUT_ARGUMENT
                   : SHORTCUT_NONE;
    default: return SHORTCUT_NONE;
    }
}

ALWAYS_INLINE void set_exec(struct registers *registers, lane_mask exec) {
    registers_set_pair(registers, SGPR_EXEC, exec);
    registers->scc = exec != 0;
}

/* Gives the lanes that stay on. */
ALWAYS_INLINE lane_mask begin_if(struct registers *registers,
                                 const struct instruction *instruction) {
    lane_mask exec = registers_exec(registers),
              chosen = exec & registers_pair(registers, instruction->src[0].index);
    registers_set_pair(registers, instruction->dst.index, exec);
    set_exec(registers, chosen);
    return chosen;
}

ALWAYS_INLINE uint64_t scalar_address(const struct wave *wave,
                                      const struct instruction *instruction) {
    return (registers_pair(&wave->registers, instruction->src[0].index) +
            (uint64_t)(int64_t)instruction->offset) &
           ~(uint64_t)(DWORD_BYTES - 1);
}

/* False if the load is not from the dispatch. */
ALWAYS_INLINE bool load_argument(struct wave *wave, const struct decoded_op *op) {
    const struct instruction *instruction = &op->instruction;
    unsigned bytes = instruction->dst.dwords * DWORD_BYTES;
    const uint8_t *from =
        dispatch_bytes(&wave->launch->dispatch, scalar_address(wave, instruction), bytes);
    uint8_t *to = (uint8_t *)&wave->registers.sgpr[instruction->dst.index];
    if (!from)
        return false;
    if (bytes == DWORD_BYTES)
        memcpy(to, from, DWORD_BYTES);
    else if (bytes == 4 * DWORD_BYTES)
        memcpy(to, from, 4 * DWORD_BYTES);
    else
        memcpy(to, from, bytes);
    return true;
}

ALWAYS_INLINE bool try_access(struct wave *wave, struct decoded_op *op, lane_mask exec) {
    if (op->shortcut == SHORTCUT_ARGUMENT)
        return load_argument(wave, op) ||
               global_memory_try_scalar_load(wave, op, exec,
                                             scalar_address(wave, &op->instruction));
    if (op->shortcut == SHORTCUT_POINTER)
        return bounds_try_quickly(wave, op, exec);
    if (!exec || op->shortcut == SHORTCUT_NOTHING)
        return true;
    const struct instruction *instruction = &op->instruction;
    if (op->shortcut == SHORTCUT_FLAT)
        return access_try_flat_quickly(wave, op, exec);
    if (op->shortcut == SHORTCUT_SPILL)
        return access_is_to_scratch(&wave->registers, instruction) &&
               scratch_try_quickly(wave, instruction,
                                   access_frame_offset(&wave->registers, instruction), exec);
    const struct quick_access at = access_in_registers(&wave->registers, instruction);
    switch (op->shortcut) {
    case SHORTCUT_SHARED_LOAD: return shared_memory_try_quick_load(wave, op, exec, &at);
    case SHORTCUT_SHARED_STORE: return shared_memory_try_quick_store(wave, op, exec, &at);
    case SHORTCUT_GLOBAL:
        if (USUALLY(!instruction->memory.sign_extend))
            return global_memory_try_quickly(wave, op, exec, &at);
        /* fall through */
    default: return access_try_quickly(wave, op, exec, &at);
    }
}

/* Runs it, or else only its first instruction. Gives the next, and adds the weight of all but the
 * first. */
ALWAYS_INLINE struct decoded_op *run_idiom(struct registers *registers, struct decoded_op *op,
                                           uint64_t *instructions) {
    if (op->idiom == SHORTCUT_ADD_TO_POINTER && idiom_add_to_pointer(registers, op)) {
        *instructions += op[1].weight + op[2].weight;
        return op + 3;
    }
    if (op->idiom == SHORTCUT_SCALE_INDEX && idiom_scale_index(registers, op)) {
        *instructions += op[1].weight;
        return op + 2;
    }
    op->instruction.execute(registers, &op->instruction);
    return op + 1;
}

/* The branch that follows the start of an `if`. */
ALWAYS_INLINE struct decoded_op *skip_if_none(struct decoded_op *op, lane_mask exec,
                                              uint64_t *instructions) {
    struct decoded_op *next =
        exec ? op + 2 : atomic_load_explicit(&op[1].target, memory_order_acquire);
    if (!next)
        return op + 1;
    *instructions += op[1].weight;
    return next;
}

/* If `careful`, it takes one instruction at a time, tells the observers of each, and stops short of
 * undefined values. */
ALWAYS_INLINE struct decoded_op *run(struct wave *wave, struct decoded_op *op, uint64_t slice_end,
                                     bool careful, bool once) {
    struct registers *registers = &wave->registers;
    uint64_t instructions = 0;
    for (struct decoded_op *next;; op = next) {
        const struct instruction *instruction = &op->instruction;
        lane_mask exec = registers_exec(registers);
        if (careful && wave->history.tainted && undefined_concerns(wave, instruction))
            break;
        next = op + 1;
        enum shortcut shortcut = careful ? op->shortcut : op->idiom;
        if (USUALLY(shortcut == SHORTCUT_COMPUTE)) {
            instruction->execute(registers, instruction);
        } else if (!careful && shortcut == SHORTCUT_GUARD) {
            next = skip_if_none(op, begin_if(registers, instruction), &instructions);
        } else if (shortcut == SHORTCUT_END_IF) {
            set_exec(registers, exec | registers_pair(registers, instruction->src[1].index));
        } else if (shortcut == SHORTCUT_BRANCH) {
            if (condition_holds(instruction->condition, registers))
                next = atomic_load_explicit(&op->target, memory_order_acquire);
            if (!next || (instruction->offset < 0 && wave->history.work + instructions > slice_end))
                break;
        } else if (shortcut == SHORTCUT_BEGIN_IF) {
            begin_if(registers, instruction);
        } else if (!careful && shortcut > SHORTCUT_NONE) {
            next = run_idiom(registers, op, &instructions);
        } else if (shortcut == SHORTCUT_NONE || !try_access(wave, op, exec)) {
            break;
        }
        instructions += op->weight;
        if (careful && instruction->length)
            NOTIFY(wave->listeners, instruction, wave, op, exec);
        if (once) {
            wave_charge(wave, instructions);
            return next;
        }
    }
    wave_charge(wave, instructions);
    return once ? NULL : op;
}

__attribute__((noinline)) static struct decoded_op *
run_carefully(struct wave *wave, struct decoded_op *op, uint64_t slice_end) {
    return run(wave, op, slice_end, true, false);
}

struct decoded_op *shortcut_run(struct wave *wave, struct decoded_op *op, uint64_t slice_end) {
    return wave->listeners->instruction[0] || wave->history.tainted
               ? run_carefully(wave, op, slice_end)
               : run(wave, op, slice_end, false, false);
}

/* Opening */

static bool lies_in_opening(const struct operand *operand) {
    return operand->kind == OPERAND_NONE || operand->kind == OPERAND_CONSTANT ||
           (operand->kind == OPERAND_SCALAR && operand->index + operand->dwords <= OPENING_SGPRS);
}

bool shortcut_suits_opening(const struct decoded_op *op) {
    const struct instruction *instruction = &op->instruction;
    return (op->shortcut == SHORTCUT_ARGUMENT ||
            (op->shortcut == SHORTCUT_COMPUTE && instruction->encoding == ENCODING_SOP2)) &&
           lies_in_opening(&instruction->dst) && lies_in_opening(&instruction->src[0]) &&
           lies_in_opening(&instruction->src[1]);
}

static void record_opening(struct opening *opening, struct wave *wave) {
    struct registers *registers = &wave->registers;
    struct decoded_op *op = wave->op;
    for (opening->instructions = 0; op->suits_opening; opening->instructions += op++->weight)
        if (op->shortcut == SHORTCUT_COMPUTE)
            op->instruction.execute(registers, &op->instruction);
        else if (!load_argument(wave, op))
            break;
    opening->end = op;
    opening->scc = registers->scc;
    memcpy(opening->sgpr, registers->sgpr, sizeof opening->sgpr);
}

void shortcut_open(struct wave *wave) {
    struct opening *opening = &wave->block->opening;
    if (opening->end) {
        memcpy(wave->registers.sgpr, opening->sgpr, sizeof opening->sgpr);
        wave->registers.scc = opening->scc;
    } else {
        record_opening(opening, wave);
    }
    wave->op = opening->end;
    wave_charge(wave, opening->instructions);
}

bool shortcut_step(struct wave *wave, uint64_t slice_end) {
    struct decoded_op *next = run(wave, wave->op, slice_end, true, true);
    wave->op = next ? next : wave->op;
    return next;
}
