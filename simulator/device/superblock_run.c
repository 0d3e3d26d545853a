/* Carrying out a superblock's steps, and the exit by which the wavefront leaves it. */
#include "simulator/device/superblock.h"

#include "simulator/device/access.h"
#include "simulator/device/bounds.h"
#include "simulator/device/builtin.h"
#include "simulator/device/dispatch.h"
#include "simulator/device/exact.h"

struct machine {
    struct wave *wave;
    struct registers *own;
    lane_mask active;
    unsigned lane; /* the first of those */
    uint32_t *bases[BASES];
};

bool superblock_is_allowed(const struct wave *wave) {
    for (const struct observer *const *each = wave->listeners->instruction; *each; each++)
        if (!(*each)->on.wants_only_flops_if_strict)
            return false;
    return wave->calls.count <= SUPERBLOCK_DEEPEST_CALLS;
}

static inline bool is_clean(const struct clean_row *row, const struct wave *wave) {
    lane_mask lanes = row->in_all_lanes ? ALL_LANES : registers_exec(&wave->registers);
    return row->is_scratch ? row->index >= wave->scratch.used ||
                                 !taint_is_spilled(&wave->scratch.taints[row->index], lanes)
                           : !(taint_any(&wave->taints[row->index]) & lanes);
}

__attribute__((noinline)) static bool avoids_undefined(struct superblock *superblock,
                                                       const struct wave *wave) {
    const struct clean_row *last =
        atomic_load_explicit(&superblock->last_unclean, memory_order_relaxed);
    if (wave->history.choice.lanes || (last && !is_clean(last, wave)))
        return false;
    ARRAY_EACH(row, superblock->clean_rows)
        if (!is_clean(row, wave)) {
            atomic_store_explicit(&superblock->last_unclean, row, memory_order_relaxed);
            return false;
        }
    return !memchr(wave->scalar_undefined, true, sizeof wave->scalar_undefined);
}

const struct superblock *superblock_find(const struct wave *wave) {
    struct superblock *superblock =
        atomic_load_explicit(&wave->op->superblocks, memory_order_acquire);
    for (; superblock; superblock = superblock->next_of_op) {
        bool suits = superblock->depth == wave->calls.count &&
                     superblock->mode == wave->registers.mode &&
                     superblock->is_observed == (wave->listeners->instruction[0] != NULL);
        for (size_t i = 0; suits && i < superblock->depth; i++)
            suits = superblock->calls[i] == wave->calls.items[i];
        if (suits && (!wave->history.tainted || avoids_undefined(superblock, wave)))
            break;
    }
    return superblock;
}

ALWAYS_INLINE uint32_t *at(const struct machine *machine, struct slot_at slot) {
    return machine->bases[slot.base] + slot.offset;
}

ALWAYS_INLINE uint32_t (*rows_at(const struct machine *machine, struct slot_at slot))[LANES] {
    return (uint32_t(*)[LANES])at(machine, slot);
}

ALWAYS_INLINE uint32_t first_lane(const struct machine *machine, struct slot_at slot) {
    return at(machine, slot)[slot.is_row ? machine->lane : 0];
}

ALWAYS_INLINE uint64_t pair_in(const struct machine *machine, const struct step *step) {
    return (uint64_t)*at(machine, step->in[1]) << 32 | *at(machine, step->in[0]);
}

ALWAYS_INLINE void copy_row(const struct machine *machine, uint32_t *to, struct slot_at from) {
    if (from.is_row)
        lanes_copy((uint8_t *)to, (const uint8_t *)at(machine, from), LANES * sizeof *to);
    else
        lanes_fill(to, *at(machine, from));
}

/* `spare` is filled if the slot has no row. */
ALWAYS_INLINE const uint32_t *as_row(const struct machine *machine, struct slot_at slot,
                                     uint32_t *spare) {
    if (slot.is_row)
        return at(machine, slot);
    lanes_fill(spare, *at(machine, slot));
    return spare;
}

/* Exits */

ALWAYS_INLINE void move_row(const struct machine *machine, const struct move *move,
                            lane_mask lanes) {
    uint32_t *to = at(machine, move->to);
    alignas(64) uint32_t spare[LANES];
    if (lanes == ALL_LANES)
        copy_row(machine, to, move->from);
    else
        lanes_merge(to, as_row(machine, move->from, spare), lanes);
    if (!move->defines)
        return;
    lane_mask *undefined = machine->wave->scratch.taints[move->to.offset / LANES].undefined;
    const unsigned defines = move->defines;
    for (unsigned byte = 0; byte < DWORD_BYTES; byte++)
        undefined[byte] &= ~(lanes & -(lane_mask)(defines >> byte & 1));
}

ALWAYS_INLINE void make_moves(const struct machine *machine, const struct move *move,
                              const struct move *end) {
    for (; move < end && move->kind < MOVE_TO_SCC; move++)
        move_row(machine, move, move->kind == MOVE_ROW ? ALL_LANES : machine->active);
    if (move < end && move->kind == MOVE_TO_SCC)
        machine->wave->registers.scc = *at(machine, move++->from);
    for (; move < end; move++)
        *at(machine, move->to) = *at(machine, move->from);
}

__attribute__((noinline)) static void
define_registers(const struct machine *machine, const struct move *move, const struct move *end) {
    for (; move < end; move++) {
        size_t vgpr =
            (move->to.offset - offsetof(struct wave, registers.vgpr) / DWORD_BYTES) / LANES;
        if (move->kind == MOVE_ACTIVE_LANES && move->to.base == BASE_WAVE &&
            vgpr < VECTOR_REGISTERS)
            taint_assign(&machine->wave->taints[vgpr], NULL, machine->active);
    }
}

static void leave(struct machine *machine, const struct superblock *superblock,
                  const struct superblock_exit *exit) {
    struct wave *wave = machine->wave;
    const struct move *moves = superblock->moves.items;
    make_moves(machine, moves + exit->first_move, moves + exit->first_store);
    wave->scratch.used = LESSER(wave->scratch.used, exit->rows_kept);
    if (exit->rows_needed > wave->scratch.used)
        scratch_extend(&wave->scratch, exit->rows_needed);
    machine->bases[BASE_SCRATCH] = (uint32_t *)wave->scratch.rows;
    make_moves(machine, moves + exit->first_store, moves + exit->end_move);
    if (RARELY(wave->history.tainted))
        define_registers(machine, moves + exit->first_store, moves + exit->end_move);
    if (exit->lower)
        wave->addition.lower = exit->lower;
    wave->addition.join = exit->join;
    wave->addition.side = exit->join_side;
    wave->history.has_clean_rows =
        !wave->history.instructions && exit->op->instruction.action == ACTION_END;
    wave_charge(wave, exit->instructions);
    wave->op = exit->op;
}

/* Guards */

ALWAYS_INLINE bool equals(const struct machine *machine, struct slot_at slot, uint32_t value) {
    return first_lane(machine, slot) == value &&
           (!slot.is_row || lanes_are_alike(at(machine, slot), machine->active));
}

ALWAYS_INLINE bool is_defined(const struct machine *machine, const struct step *step) {
    const struct taint *taint = &machine->wave->scratch.taints[step->number];
    lane_mask undefined = 0;
    for (unsigned byte = 0; byte < DWORD_BYTES; byte++)
        undefined |= taint->undefined[byte] & -(lane_mask)(step->bytes >> byte & 1);
    return !(undefined & machine->active);
}

ALWAYS_INLINE bool is_finite(const struct machine *machine, const struct step *step) {
    const uint32_t *row = at(machine, step->in[0]), exponent = step->number;
    uint32_t beyond[LANES], any = 0;
    EACH_LANE(lane)
        any |= beyond[lane] = -(uint32_t)((row[lane] & exponent) == exponent);
    return !any || !(lanes_to_mask(beyond) & machine->active);
}

ALWAYS_INLINE bool is_exact(const struct machine *machine, const struct step *step) {
    alignas(64) uint32_t a[LANES], b[LANES];
    return !(machine->active & exact_compute(step->number, as_row(machine, step->in[0], a),
                                             as_row(machine, step->in[1], b),
                                             at(machine, step->out[0])));
}

__attribute__((noinline)) static bool side_stays_inside(const struct machine *machine,
                                                        const struct step *step,
                                                        const struct slot_at *side) {
    uint32_t *stack = &machine->wave->registers.sgpr[SGPR_STACK_POINTER];
    const uint32_t found[] = {stack[0], stack[1]};
    static_assert(SGPR_FRAME_POINTER == SGPR_STACK_POINTER + 1, "the two are saved together");
    alignas(64) uint32_t low[LANES], sum[LANES];
    const uint32_t *lows = as_row(machine, side[SUM_LOW], low),
                   *sums = as_row(machine, step->in[SUM_RESULT], sum),
                   high = first_lane(machine, side[SUM_HIGH]);
    stack[0] = step->stack;
    stack[1] = step->number;
    bool stays =
        bounds_sum_stays_inside(machine->wave, step->op, machine->active, high, lows, sums);
    memcpy(stack, found, sizeof found);
    return stays;
}

ALWAYS_INLINE bool sum_stays_inside(const struct machine *machine, const struct step *step) {
    for (const struct slot_at *side = step->in; side < step->in + SUM_RESULT && side->base;
         side += SUM_SIDE)
        if (bounds_may_point_to_variable(machine->wave, first_lane(machine, side[SUM_HIGH])) &&
            !side_stays_inside(machine, step, side))
            return false;
    return true;
}

ALWAYS_INLINE bool load_argument(const struct machine *machine, const struct step *step) {
    const struct instruction *instruction = &step->op->instruction;
    uint64_t address = pair_in(machine, step) + (uint64_t)(int64_t)instruction->offset;
    const uint8_t *from =
        dispatch_bytes(&machine->wave->launch->dispatch, address & ~(uint64_t)(DWORD_BYTES - 1),
                       instruction->dst.dwords * DWORD_BYTES);
    for (unsigned i = 0; from && i < instruction->dst.dwords; i++)
        at(machine, step->out[0])[i] = dword_at(from + i * DWORD_BYTES);
    return from;
}

ALWAYS_INLINE bool try_access(const struct machine *machine, const struct step *step) {
    alignas(64) uint32_t spare[LANES];
    const struct quick_access access = {
        at(machine, step->in[0]), as_row(machine, step->in[1], spare),
        (uint64_t)(int64_t)step->op->instruction.offset,
        rows_at(machine, step->in[2].base ? step->in[2] : step->out[0])};
    return !(step->op->role &&
             bounds_may_point_to_variable(machine->wave, access.high[machine->lane])) &&
           access_try_quickly(machine->wave, step->op, machine->active, &access);
}

ALWAYS_INLINE bool passes(const struct machine *machine, const struct step *step,
                          uint64_t slice_end) {
    switch (step->kind) {
    case STEP_EQUALS: return equals(machine, step->in[0], step->number);
    case STEP_DIFFERS: return first_lane(machine, step->in[0]) != step->number;
    case STEP_NO_LANES: return pair_in(machine, step) == 0;
    case STEP_SOME_LANES: return pair_in(machine, step) != 0;
    case STEP_ACTIVE_LANES: return pair_in(machine, step) == machine->active;
    case STEP_FINITE: return is_finite(machine, step);
    case STEP_DEFINED: return is_defined(machine, step);
    case STEP_LOOP: return machine->wave->history.work + step->number <= slice_end;
    case STEP_EXACT: return is_exact(machine, step);
    case STEP_SUM: return sum_stays_inside(machine, step);
    case STEP_ARGUMENT: return load_argument(machine, step);
    case STEP_ACCESS: return try_access(machine, step);
    case STEP_SHUFFLE:
        return shuffle_try_quickly(machine->wave, step->op, at(machine, step->in[0]),
                                   at(machine, step->in[1]), at(machine, step->out[0]));
    default: return false;
    }
}

/* Other steps */

ALWAYS_INLINE void compute_vector(const struct machine *machine, const struct step *step) {
    struct registers *own = machine->own;
    if (RARELY(step->in[STEP_IMPLICIT].base))
        registers_set_pair(own, SGPR_VCC, registers_pair(own, step->in[STEP_IMPLICIT].offset));
    step->instruction->execute(own, step->instruction);
    if (step->sets_needed_mask)
        registers_set_pair(own, step->out[1].offset,
                           registers_pair(own, step->out[1].offset) & machine->active);
}

ALWAYS_INLINE void compute_scalar(const struct machine *machine, const struct step *step) {
    if (step->in[STEP_IMPLICIT].base)
        machine->own->scc = *at(machine, step->in[STEP_IMPLICIT]);
    step->instruction->execute(machine->own, step->instruction);
    if (step->sets_needed_mask)
        *at(machine, step->out[1]) = machine->own->scc;
}

static void carry_out_other(const struct machine *machine, const struct step *step) {
    struct wave *wave = machine->wave;
    alignas(64) uint32_t row[LANES];
    switch (step->kind) {
    case STEP_COORDINATE:
        builtin_find_coordinate(wave, step->op->builtin, step->number,
                                step->out[0].is_row ? at(machine, step->out[0]) : row);
        if (!step->out[0].is_row)
            *at(machine, step->out[0]) = row[0];
        break;
    case STEP_CALL:
        ARRAY_PUSH(wave->caller_frames, step->number);
        ARRAY_PUSH(wave->calls, step->op);
        break;
    case STEP_RETURN:
        wave->caller_frames.count--;
        wave->calls.count--;
        break;
    case STEP_ROUTINE_STARTS:
        NOTIFY(wave->listeners, routine_starts, wave, step->op, rows_at(machine, step->in[0]));
        break;
    case STEP_ROUTINE_RETURNS:
        NOTIFY(wave->listeners, routine_returns, wave, step->op, rows_at(machine, step->in[0]));
        break;
    default: NOTIFY(wave->listeners, instruction, wave, step->op, machine->active); break;
    }
}

static struct registers *own_registers(struct block *block) {
    if (RARELY(!block->superblock_registers)) {
        block->superblock_registers = heap_map_sparse(sizeof *block->superblock_registers);
        registers_set_pair(&block->superblock_registers->registers, SGPR_EXEC, ALL_LANES);
    }
    return &block->superblock_registers->registers;
}

bool superblock_run(const struct superblock *superblock, struct wave *wave, uint64_t slice_end) {
    if (superblock->rows_read > wave->scratch.used)
        scratch_extend(&wave->scratch, superblock->rows_read);
    struct registers *own = own_registers(wave->block);
    own->mode = wave->registers.mode;
    own->sgpr[FOUND_SCC] = wave->registers.scc;
    lane_mask active = registers_exec(&wave->registers);
    struct machine machine = {wave,
                              own,
                              active,
                              (unsigned)__builtin_ctzll(active),
                              {[BASE_OWN] = (uint32_t *)own,
                               [BASE_WAVE] = (uint32_t *)wave,
                               [BASE_SCRATCH] = (uint32_t *)wave->scratch.rows,
                               [BASE_CONSTANTS] = superblock->constants.items}};
    const struct step *step = superblock->steps.items;
    for (;; step++) {
        if (step->kind == STEP_VECTOR)
            compute_vector(&machine, step);
        else if (step->kind == STEP_MOVE && step->out[0].is_row)
            copy_row(&machine, at(&machine, step->out[0]), step->in[0]);
        else if (step->kind == STEP_MOVE)
            *at(&machine, step->out[0]) = *at(&machine, step->in[0]);
        else if (step->kind == STEP_SCALAR)
            compute_scalar(&machine, step);
        else if (step->kind < STEP_FIRST_GUARD)
            carry_out_other(&machine, step);
        else if (!passes(&machine, step, slice_end))
            break;
    }
    leave(&machine, superblock, &superblock->exits.items[step->exit]);
    return step->kind == STEP_EXIT && superblock->ends_freely;
}
