/* The interpreter's loop, and the instructions that steer it. */
#include "simulator/device/execute.h"

#include "simulator/device/access.h"
#include "simulator/device/bounds.h"
#include "simulator/device/builtin.h"
#include "simulator/device/float_result.h"
#include "simulator/device/hostcall.h"
#include "simulator/device/novelty.h"
#include "simulator/device/shortcut.h"
#include "simulator/device/speculation.h"
#include "simulator/device/superblock.h"
#include "simulator/device/swap_loop.h"
#include "simulator/device/turn.h"
#include "simulator/isa/mode.h"

#include <string.h>

enum { DEEPEST_CALLS = 16384 };

enum stop execute_halt(struct wave *wave, struct decoded_op *op, enum incident_type type,
                       const char *text) {
    lane_mask exec = registers_exec(&wave->registers);
    undefined_note_end(wave);
    incident_note(wave, exec ? exec : wave->present,
                  &(struct incident){.type = type, .site = wave_site(wave, op), .text = text});
    bool fatal = type == INCIDENT_ENDLESS || type == INCIDENT_LIVELOCK ||
                 type == INCIDENT_DEADLOCK || type == INCIDENT_UNSUPPORTED;
    wave->launch->schedule.halt = fatal ? HALT_PROGRAM : HALT_LAUNCH;
    return STOP_HALTED;
}

static inline uint64_t next_offset(const struct decoded_op *op) {
    return op->offset + op->instruction.length;
}

static inline struct decoded_op *branch_target(struct decoded_op *op) {
    struct decoded_op *target = atomic_load_explicit(&op->target, memory_order_acquire);
    if (!target)
        op->target = target =
            module_op_at(op->module, next_offset(op) + (uint64_t)(int64_t)op->instruction.offset);
    return target;
}

static void set_result(struct wave *wave, const struct operand *dst, uint64_t value) {
    if (dst->kind != OPERAND_SCALAR)
        return;
    registers_set_pair(&wave->registers, dst->index, value);
    wave->scalar_undefined[dst->index] = wave->scalar_undefined[dst->index + 1] = false;
}

static uint64_t address_after(const struct decoded_op *op) {
    return module_image(op->module)->address + next_offset(op);
}

static struct decoded_op *op_at_address(struct module *module, uint64_t address) {
    return module_op_at(module, address - module_image(module)->address);
}

/* A function pointer may lead into other code, as when a library calls the program back. */
__attribute__((cold)) static struct decoded_op *op_in_any_module(const struct launch *launch,
                                                                 uint64_t address) {
    ARRAY_EACH(module, launch->device->modules)
        if (module_image(*module)->ordinal == launch->image->ordinal &&
            op_at_address(*module, address))
            return op_at_address(*module, address);
    return NULL;
}

static struct decoded_op *jump_target(const struct wave *wave, struct decoded_op *op) {
    const struct operand *operand = &op->instruction.src[0];
    if (operand->kind == OPERAND_NONE)
        return branch_target(op);
    if (operand->kind != OPERAND_SCALAR)
        return NULL;
    uint64_t address = registers_pair(&wave->registers, operand->index);
    struct decoded_op *target = op_at_address(op->module, address);
    return target ? target : op_in_any_module(wave->launch, address);
}

/* The frame that is left is fresh again for the next call. */
static struct decoded_op *return_from_call(struct wave *wave) {
    uint32_t rows_in_use = wave->registers.sgpr[SGPR_STACK_POINTER] / LANES / DWORD_BYTES;
    if (rows_in_use < wave->scratch.used)
        wave->scratch.used = rows_in_use;
    assert(wave->caller_frames.count == wave->calls.count);
    wave->caller_frames.count--;
    return wave->calls.items[--wave->calls.count] + 1;
}

static enum stop set_pc(struct wave *wave, struct decoded_op *op) {
    const struct operand *address = &op->instruction.src[0];
    bool returns = wave->calls.count && address->kind == OPERAND_SCALAR &&
                   registers_pair(&wave->registers, address->index) ==
                       address_after(wave->calls.items[wave->calls.count - 1]);
    if (returns && op->routine)
        NOTIFY(wave->listeners, routine_returns, wave, op, wave->registers.vgpr);
    struct decoded_op *target = returns ? return_from_call(wave) : jump_target(wave, op);
    if (!target)
        return execute_halt(wave, op, INCIDENT_WILD_JUMP, NULL);
    wave->op = target;
    if (returns || !target->builtin || !wave->calls.count)
        return STOP_NONE;
    /* A tail call. */
    enum stop stop = builtin_call(wave, op, target);
    wave->op = stop == STOP_NEEDS_ORDER ? op : return_from_call(wave);
    return stop;
}

static enum stop call(struct wave *wave, struct decoded_op *op) {
    struct decoded_op *target = jump_target(wave, op);
    if (!target)
        return execute_halt(wave, op, INCIDENT_WILD_JUMP, NULL);
    if (target->builtin)
        return builtin_call(wave, op, target);
    if (wave->calls.count == DEEPEST_CALLS)
        return execute_halt(wave, op, INCIDENT_STACK_OVERFLOW, NULL);
    set_result(wave, &op->instruction.dst, address_after(op));
    ARRAY_PUSH(wave->caller_frames, wave_frame(wave));
    ARRAY_PUSH(wave->calls, op);
    wave->op = target;
    if (target->routine)
        NOTIFY(wave->listeners, routine_starts, wave, target, wave->registers.vgpr);
    return STOP_NONE;
}

/* Time runs ever faster for a wavefront that keeps asking for it, so that a timed wait soon ends.
 */
static uint64_t clock_cycles(struct wave *wave) {
    struct wave_history *history = &wave->history;
    history->clock_reads++;
    return history->work * wave->launch->device->gpu.cycles_per_instruction +
           history->clock_reads * history->clock_reads;
}

enum stop execute_barrier(struct wave *wave, struct decoded_op *op) {
    wave->history.state = WAVE_AT_BARRIER;
    wave->history.barrier = wave_site(wave, op);
    NOTIFY(wave->listeners, barrier_reached, wave, op);
    return STOP_STATE;
}

enum { RUNS_FOR_FENCE = 64 };

enum stop execute_fence(struct wave *wave, enum scope scope) {
    struct block_schedule *schedule = &wave->launch->schedule;
    if (schedule->parallel && !(schedule->has_fences && turn_take(wave->worker)))
        return STOP_NEEDS_ORDER;
    wave_charge_runs(wave, RUNS_FOR_FENCE);
    block_note_talk(wave->block);
    wave->block->may_be_waiting = true;
    if (!schedule->parallel)
        schedule->has_fences = true;
    NOTIFY(wave->listeners, fence, wave, scope);
    return STOP_NONE;
}

static enum stop arrive_at_grid_barrier(struct wave *wave) {
    struct launch *launch = wave->launch;
    NOTIFY(wave->listeners, grid_barrier_reached, wave);
    block_note_need_of_order(wave->block);
    wave->history.grid_round = launch->schedule.grid_round;
    wave->history.state = WAVE_AT_GRID_BARRIER;
    if (++launch->schedule.grid_arrivals == launch->blocks) {
        launch->schedule.grid_arrivals = 0;
        launch->schedule.grid_round++;
    }
    return STOP_STATE;
}

/* What affects other blocks. */
static enum stop communicate(struct wave *wave, struct decoded_op *op) {
    enum action action = op->instruction.action;
    if (action == ACTION_CACHE && wave->history.hostcall != HOSTCALL_NONE) {
        wave_charge_runs(wave, RUNS_FOR_FENCE);
        return STOP_NONE;
    }
    /* __threadfence_system() writes the cache back, for the host to see. */
    bool lasts =
        action == ACTION_CACHE ? op->instruction.memory.writes_back : action != ACTION_TRAP;
    if (wave->launch->schedule.parallel && (lasts || action != ACTION_CACHE))
        return STOP_NEEDS_ORDER;
    if (lasts && wave->launch->schedule.speculates && !speculation_allows_lasting_effect(wave))
        return STOP_HALTED;
    switch (action) {
    case ACTION_GRID_BARRIER: return arrive_at_grid_barrier(wave);
    case ACTION_TRAP: return execute_halt(wave, op, INCIDENT_TRAP, wave->launch->assert_message);
    default:
        if (lasts)
            wave->launch->schedule.released_to_host = true;
        return execute_fence(wave, SCOPE_DEVICE);
    }
}

static enum stop after_access(struct wave *wave) {
    if (wave->history.halted)
        return STOP_HALTED;
    if (!wave->history.polled)
        return STOP_NONE;
    wave->history.polled = false;
    return STOP_POLLING;
}

/* Another wavefront's atomicAdd() would spoil the next try of this one's. A call to the host had
 * better not be interrupted either. */
static inline bool has_had_slice(const struct wave *wave, uint64_t slice_end) {
    bool is_midway = wave->history.retries_swap || wave->history.hostcall != HOSTCALL_NONE;
    return wave->history.work > slice_end + (is_midway ? SLICE : 0);
}

/* Anything but arithmetic. wave->op is already the one after it. */
static inline enum stop control(struct wave *wave, struct decoded_op *op, uint64_t slice_end) {
    const struct instruction *instruction = &op->instruction;
    switch (instruction->action) {
    case ACTION_LOAD:
    case ACTION_STORE:
    case ACTION_ATOMIC: return access_execute(wave, op) ? after_access(wave) : STOP_NEEDS_ORDER;
    case ACTION_SCALAR_LOAD: scalar_load_execute(wave, op); return after_access(wave);
    case ACTION_BRANCH:
        if (!condition_holds(instruction->condition, &wave->registers))
            return STOP_NONE;
        wave->op = branch_target(op);
        if (!wave->op)
            return execute_halt(wave, op, INCIDENT_WILD_JUMP, NULL);
        return instruction->offset < 0 && has_had_slice(wave, slice_end) ? STOP_SLICE : STOP_NONE;
    case ACTION_CALL:
    case ACTION_SET_PC: {
        enum stop stop = instruction->action == ACTION_CALL ? call(wave, op) : set_pc(wave, op);
        /* A loop may be made of far jumps, and recursion needs none. */
        return stop == STOP_NONE && wave->history.work > slice_end + SLICE ? STOP_SLICE : stop;
    }
    case ACTION_GET_PC: set_result(wave, &instruction->dst, address_after(op)); return STOP_NONE;
    case ACTION_CLOCK: set_result(wave, &instruction->dst, clock_cycles(wave)); return STOP_NONE;
    case ACTION_PERMUTE:
    case ACTION_BACK_PERMUTE:
    case ACTION_SWIZZLE: shuffle_execute(wave, op); return STOP_NONE;
    case ACTION_BARRIER: return execute_barrier(wave, op);
    case ACTION_END: wave->history.state = WAVE_ENDED; return STOP_STATE;
    case ACTION_MESSAGE: return hostcall_serve(wave, op);
    case ACTION_CACHE:
    case ACTION_GRID_BARRIER:
    case ACTION_TRAP: return communicate(wave, op);
    case ACTION_SLEEP: wave->block->stall.has_slept = true; return STOP_NONE;
    case ACTION_NOTHING:
    case ACTION_WAIT: return STOP_NONE;
    default:
        return execute_halt(wave, op, INCIDENT_UNSUPPORTED,
                            instruction->name ? instruction->name
                                              : "an instruction that it does not know");
    }
}

static inline void compute_one(struct wave *wave, struct decoded_op *op,
                               const struct instruction *instruction) {
    if (bounds_concern(wave, op))
        bounds_follow(wave, op, instruction);
    if (wave->history.tainted)
        undefined_flow(wave, op, instruction);
    if (op->may_feed_swap)
        swap_loop_note_addition(wave, instruction);
    if (op->result_is_watched)
        float_result_compute(wave, op, instruction);
    else
        instruction->execute(&wave->registers, instruction);
}

__attribute__((noinline)) static void compute_indexed(struct wave *wave, struct decoded_op *op) {
    struct instruction moved;
    if (instruction_apply_index(&wave->registers, &op->instruction, &moved))
        compute_one(wave, op, &moved);
}

/* Runs wave->op the full way. */
__attribute__((noinline)) static enum stop execute_op(struct wave *wave, uint64_t slice_end) {
    struct decoded_op *op = wave->op;
    enum action action = op->instruction.action;
    /* A loop may hold a lock at every branch, and be without it only just before it takes it. */
    if (action == ACTION_ATOMIC && wave->block->may_be_waiting && has_had_slice(wave, slice_end))
        return STOP_SLICE;
    wave->op++;
    lane_mask exec = registers_exec(&wave->registers);
    /* A call or a return is observed under the stack that it was made from. */
    bool changes_stack = action == ACTION_CALL || action == ACTION_SET_PC;
    if (changes_stack)
        NOTIFY(wave->listeners, instruction, wave, op, exec);
    bool is_costly =
        wave->strays.count || (wave->history.tainted && undefined_is_read(wave, &op->instruction));
    enum stop stop = STOP_NONE;
    if (action == ACTION_VECTOR && wave->registers.mode & MODE_INDEXED)
        compute_indexed(wave, op);
    else if (op->instruction.execute)
        compute_one(wave, op, &op->instruction);
    else
        stop = control(wave, op, slice_end);
    /* A vector load has seen to this itself, since it may have loaded a stray pointer. */
    if (wave->strays.count && !op->instruction.execute && action != ACTION_LOAD &&
        stop != STOP_NEEDS_ORDER)
        bounds_forget_result(wave, &op->instruction);
    if (stop == STOP_NEEDS_ORDER) {
        assert(wave->launch->schedule.parallel);
        wave->op = op;
        return stop;
    }
    if (RARELY(wave->trail))
        novelty_note(wave, op, exec);
    wave_charge(wave, op->weight);
    wave_charge_runs(wave, is_costly);
    if (!changes_stack && op->instruction.length)
        NOTIFY(wave->listeners, instruction, wave, op, exec);
    return stop;
}

/* One instruction, the quick way if it can be. */
static enum stop execute_one(struct wave *wave, uint64_t slice_end, bool *was_quick) {
    *was_quick = shortcut_is_open(wave) && shortcut_step(wave, slice_end);
    return *was_quick ? STOP_NONE : execute_op(wave, slice_end);
}

static enum stop record_superblock(struct wave *wave, struct recorder *recorder,
                                   uint64_t slice_end) {
    enum stop stop;
    bool was_quick;
    do {
        superblock_before(recorder);
        stop = execute_one(wave, slice_end, &was_quick);
    } while (superblock_after(recorder, was_quick,
                              stop != STOP_NONE || !shortcut_is_open(wave) ||
                                  !superblock_is_allowed(wave)));
    return stop;
}

/* Runs a superblock and the instruction that it could not take, or a stretch where there is none.
 */
static enum stop execute_with_superblocks(struct wave *wave, uint64_t slice_end) {
    enum { BETWEEN_ARRIVALS = 200 };
    unsigned instructions = 1;
    /* A superblock does not look for the end of a turn at its calls. */
    if (registers_exec(&wave->registers) && !wave->addition.join &&
        wave->history.work < slice_end + SLICE / 2) {
        const struct superblock *superblock = superblock_find(wave);
        struct recorder *recorder = superblock ? NULL : superblock_begin(wave);
        if (recorder)
            return record_superblock(wave, recorder, slice_end);
        if (!superblock)
            wave->op = shortcut_run(wave, wave->op,
                                    LESSER(slice_end, wave->history.work + BETWEEN_ARRIVALS));
        else if (!superblock->steps.count)
            instructions += superblock->length;
        else if (superblock_run(superblock, wave, slice_end))
            return STOP_NONE;
    }
    enum stop stop = STOP_NONE;
    for (bool was_quick; instructions > 0 && stop == STOP_NONE; instructions--)
        stop = execute_one(wave, slice_end, &was_quick);
    return stop;
}

__attribute__((noinline)) static enum stop execute_on(struct wave *wave, uint64_t slice_end) {
    enum stop stop = STOP_NONE;
    while (stop == STOP_NONE) {
        bool is_open = shortcut_is_open(wave);
        if (is_open && wave->launch->strict && superblock_is_allowed(wave)) {
            stop = execute_with_superblocks(wave, slice_end);
            continue;
        }
        if (is_open)
            wave->op = shortcut_run(wave, wave->op, slice_end);
        stop = execute_op(wave, slice_end);
    }
    return stop;
}

/* Most turns end in one of these two, which need little of the full way. */
ALWAYS_INLINE bool try_to_stop(struct wave *wave) {
    struct decoded_op *op = wave->op;
    if (op->instruction.action == ACTION_BARRIER)
        execute_barrier(wave, op);
    else if (op->instruction.action == ACTION_END)
        wave->history.state = WAVE_ENDED;
    else
        return false;
    wave->op++;
    wave_charge(wave, op->weight);
    return true;
}

enum stop execute_wave(struct wave *wave, uint64_t slice) {
    assert(wave->history.state == WAVE_READY);
    uint64_t slice_end = wave->history.work + slice;
    if (shortcut_is_open(wave) && !wave->launch->strict && !wave->listeners->instruction[0]) {
        if (!wave->history.instructions)
            shortcut_open(wave);
        wave->op = shortcut_run(wave, wave->op, slice_end);
        if (try_to_stop(wave))
            return STOP_STATE;
    }
    return execute_on(wave, slice_end);
}
