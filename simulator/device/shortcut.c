/* The interpreter's inner loop. An indirect call costs as much as a small instruction does, so the
 * commonest of those are carried out here. */
#include "simulator/device/shortcut.h"

#include "simulator/device/access.h"
#include "simulator/device/bounds.h"
#include "simulator/device/dispatch.h"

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

ALWAYS_INLINE bool load_scalars(struct wave *wave, struct decoded_op *op) {
    const struct instruction *instruction = &op->instruction;
    struct registers *registers = &wave->registers;
    uint64_t address = registers_pair(registers, instruction->src[0].index) +
                       (uint64_t)(int64_t)instruction->offset;
    unsigned bytes = instruction->dst.dwords * DWORD_BYTES;
    const uint8_t *from =
        dispatch_bytes(&wave->launch->dispatch, address & ~(uint64_t)(DWORD_BYTES - 1), bytes);
    uint8_t *to = (uint8_t *)&registers->sgpr[instruction->dst.index];
    if (!from)
        return global_memory_try_scalar_load(wave, op, registers_exec(registers),
                                             address & ~(uint64_t)(DWORD_BYTES - 1));
    if (bytes == DWORD_BYTES)
        memcpy(to, from, DWORD_BYTES);
    else
        memcpy(to, from, bytes);
    return true;
}

ALWAYS_INLINE bool try_access(struct wave *wave, struct decoded_op *op, lane_mask exec) {
    if (op->shortcut == SHORTCUT_ARGUMENT)
        return load_scalars(wave, op);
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
    default: return access_try_quickly(wave, op, exec, &at);
    }
}

ALWAYS_INLINE struct decoded_op *run(struct wave *wave, struct decoded_op *op, uint64_t slice_end,
                                     bool observed, bool once) {
    struct registers *registers = &wave->registers;
    uint64_t instructions = 0;
    for (struct decoded_op *next;; op = next) {
        const struct instruction *instruction = &op->instruction;
        lane_mask exec = registers_exec(registers);
        next = op + 1;
        if (USUALLY(op->shortcut == SHORTCUT_COMPUTE)) {
            instruction->execute(registers, instruction);
        } else if (op->shortcut == SHORTCUT_BEGIN_IF) {
            lane_mask chosen = registers_pair(registers, instruction->src[0].index);
            registers_set_pair(registers, instruction->dst.index, exec);
            set_exec(registers, exec & chosen);
        } else if (op->shortcut == SHORTCUT_END_IF) {
            set_exec(registers, exec | registers_pair(registers, instruction->src[1].index));
        } else if (op->shortcut == SHORTCUT_BRANCH) {
            if (condition_holds(instruction->condition, registers))
                next = atomic_load_explicit(&op->target, memory_order_acquire);
            if (!next || (instruction->offset < 0 && wave->history.work + instructions > slice_end))
                break;
        } else if (op->shortcut == SHORTCUT_NONE || !try_access(wave, op, exec)) {
            break;
        }
        instructions += op->weight;
        if (observed && instruction->length)
            NOTIFY(wave->listeners, instruction, wave, op, exec);
        if (once) {
            wave_charge(wave, instructions);
            return next;
        }
    }
    wave_charge(wave, instructions);
    return once ? NULL : op;
}

struct decoded_op *shortcut_run(struct wave *wave, struct decoded_op *op, uint64_t slice_end) {
    return wave->listeners->instruction[0] ? run(wave, op, slice_end, true, false)
                                           : run(wave, op, slice_end, false, false);
}

bool shortcut_step(struct wave *wave, uint64_t slice_end) {
    struct decoded_op *next = run(wave, wave->op, slice_end, true, true);
    wave->op = next ? next : wave->op;
    return next;
}
