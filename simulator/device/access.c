/* The common part of vector memory instructions: addresses, registers, and the choice of memory. */
#include "simulator/device/access.h"

#include "simulator/device/bounds.h"
#include "simulator/device/hostcall.h"
#include "simulator/device/novelty.h"
#include "simulator/device/speculation.h"
#include "simulator/device/swap_loop.h"
#include "simulator/device/turn.h"
#include "simulator/device/unused_result.h"

struct addresses {
    alignas(64) uint32_t low[LANES], high[LANES];
    lane_mask global, shared, scratch, refused;
    /* A buffer descriptor's range is checked for each dword. These lanes have only their first ones
     * inside it, as many as `dwords_inside` says. */
    lane_mask cut;
    bool is_unused; /* as in `struct access` */
    uint8_t dwords_inside[LANES];
    uint32_t (*addends)[LANES]; /* NULL unless a compare-and-swap is made an addition of these */
};

static const uint32_t zeros[LANES];

static inline void add_base(struct addresses *restrict to, const uint32_t *restrict low,
                            const uint32_t *restrict high, uint64_t base) {
    uint32_t base_low = (uint32_t)base, base_high = (uint32_t)(base >> 32);
    EACH_LANE(lane) {
        to->low[lane] = low[lane] + base_low;
        to->high[lane] = high[lane] + base_high + (to->low[lane] < base_low);
    }
}

static inline void add_offset(struct addresses *restrict to, const uint32_t *restrict low,
                              uint32_t offset) {
    EACH_LANE(lane)
        to->low[lane] = low[lane] + offset;
}

/* Fields of a buffer descriptor's second dword. */
enum { DESCRIPTOR_ADDRESS = 0xffff, DESCRIPTOR_STRIDE_SHIFT = 16, DESCRIPTOR_STRIDE = 0x3fff };

static void find_in_buffer(const struct registers *registers, const struct instruction *instruction,
                           lane_mask lanes, struct addresses *to) {
    const struct memory_access *memory = &instruction->memory;
    const uint32_t *indices = memory->indexed ? registers->vgpr[instruction->src[0].index] : zeros;
    const uint32_t *offsets = memory->offset_in_register
                                  ? registers->vgpr[instruction->src[0].index + memory->indexed]
                                  : zeros;
    if (access_is_to_scratch(registers, instruction)) {
        add_offset(to, offsets, access_frame_offset(registers, instruction));
        to->scratch = lanes;
        return;
    }
    const uint32_t *descriptor = &registers->sgpr[instruction->src[2].index];
    uint64_t base = (uint64_t)(descriptor[1] & DESCRIPTOR_ADDRESS) << 32 | descriptor[0];
    uint64_t stride = descriptor[1] >> DESCRIPTOR_STRIDE_SHIFT & DESCRIPTOR_STRIDE,
             records = descriptor[2];
    /* The scalar offset counts against the range too. rocBLAS's products rely on that. */
    uint64_t common =
        (uint64_t)operand_dword(registers, &memory->scalar_offset) + (uint32_t)instruction->offset;
    EACH_LANE(lane) {
        uint64_t offset = offsets[lane] + common, address = base + indices[lane] * stride + offset;
        uint64_t room = memory->indexed && stride ? (indices[lane] < records) * WIDEST_ACCESS
                        : offset < records        ? records - offset
                                                  : 0;
        bool inside = room >= memory->bytes;
        to->low[lane] = (uint32_t)address;
        to->high[lane] = (uint32_t)(address >> 32);
        to->dwords_inside[lane] = (uint8_t)(LESSER(room, WIDEST_ACCESS) / DWORD_BYTES);
        to->refused |= (lane_mask)!inside << lane & lanes;
        to->cut |= (lane_mask)(!inside && room >= DWORD_BYTES) << lane & lanes;
    }
    to->global = lanes & ~to->refused;
}

static inline void find_addresses(const struct registers *registers,
                                  const struct instruction *instruction, int32_t offset,
                                  lane_mask lanes, struct addresses *to) {
    const struct operand *address = &instruction->src[0], *base = &instruction->src[2];
    const uint32_t *low = address->kind == OPERAND_VECTOR ? registers->vgpr[address->index] : zeros;
    to->global = to->shared = to->scratch = to->refused = to->cut = 0;
    to->is_unused = false;
    to->addends = NULL;
    switch (instruction->memory.space) {
    case SPACE_SHARED:
        add_offset(to, low, (uint32_t)offset);
        to->shared = lanes;
        break;
    case SPACE_GLOBAL:
        if (base->kind == OPERAND_SCALAR)
            add_base(to, low, zeros,
                     registers_pair(registers, base->index) + (uint64_t)(int64_t)offset);
        else
            add_base(to, low, registers->vgpr[address->index + 1], (uint64_t)(int64_t)offset);
        to->global = lanes;
        break;
    case SPACE_FLAT:
        add_base(to, low, registers->vgpr[address->index + 1], (uint64_t)(int64_t)offset);
        /* A negative index borrows from the aperture's bits. */
        to->shared = lanes & (lanes_holding(to->high, APERTURE_SHARED) |
                              lanes_holding(to->high, APERTURE_SHARED - 1));
        to->scratch = lanes & (lanes_holding(to->high, APERTURE_PRIVATE) |
                               lanes_holding(to->high, APERTURE_PRIVATE - 1));
        to->global = lanes & ~to->shared & ~to->scratch;
        break;
    case SPACE_SCRATCH:
        add_offset(to, low, operand_dword(registers, base) + (uint32_t)offset);
        to->scratch = lanes;
        break;
    default: find_in_buffer(registers, instruction, lanes, to); break;
    }
}

void access_deny(struct access *access, lane_mask lanes) {
    for (unsigned dword = 0; access->result && dword < access_dwords(access); dword++)
        lanes_merge(access->result[dword], zeros, lanes);
}

/* It is if it sees the same value again, and has done nothing in between. */
void access_note_polling(const struct access *access, uint64_t address) {
    if (access->touch == TOUCH_READ || !access->result || access->is_unused)
        return;
    struct wave_history *history = &access->wave->history;
    lane_mask exec = registers_exec(&access->wave->registers);
    struct poll *last = &history->polls[access->op->offset / DWORD_BYTES % REMEMBERED_POLLS];
    struct poll now = {access->op, address, access->result[0][__builtin_ctzll(exec)],
                       history->effects};
    history->polled = last->op == now.op && last->address == address && last->value == now.value &&
                      last->effects == now.effects;
    *last = now;
}

static bool is_narrow(const struct memory_access *memory) {
    return memory->bytes < DWORD_BYTES;
}

/* Takes the state of the data to be stored. Outside scratch, one that was computed is a mistake. */
static void take_stored_taints(struct access *access, const struct operand *data,
                               lane_mask visible) {
    struct wave *wave = access->wave;
    undefined_note_store(wave, visible);
    lane_mask undefined = 0;
    for (unsigned dword = 0; dword < access_dwords(access); dword++) {
        struct taint *taint = &access_taints(access)[dword];
        *taint = wave->taints[data->index + dword];
        if (access->op->instruction.memory.part == PART_HIGH_HALF)
            memmove(taint->undefined, taint->undefined + 2, 2 * sizeof *taint->undefined);
        lane_mask wrong = taint_whole(taint) & visible &
                          (access->touch == TOUCH_ATOMIC ? ALL_LANES : taint->computed);
        if (wrong)
            undefined_report(wave, access->op, taint, wrong, USE_STORE);
        taint_assign(taint, NULL, wrong);
        undefined |= taint_any(taint);
    }
    access->tainted = access->touch == TOUCH_WRITE && undefined & registers_exec(&wave->registers);
}

static void give_result_taints(struct access *access, unsigned first_register, lane_mask lanes) {
    struct wave *wave = access->wave;
    wave->history.tainted |= access->tainted;
    if (access->tainted && access->bytes < DWORD_BYTES) {
        struct taint *taint = &access->taints[0];
        lane_mask whole = taint->undefined[0] & taint->undefined[access->bytes - 1];
        memset(taint->undefined, 0, sizeof taint->undefined);
        taint_spoil(taint, whole);
    }
    for (unsigned dword = 0; dword < access_dwords(access); dword++)
        taint_assign(&wave->taints[first_register + dword],
                     access->tainted ? &access->taints[dword] : NULL, lanes);
}

/* With error correction a register can only be written whole, so a load into one half of it clears
 * the other. rocBLAS relies on that. */
static void widen(uint32_t *to, uint32_t *loaded, const struct decoded_op *op, lane_mask lanes) {
    const struct memory_access *memory = &op->instruction.memory;
    unsigned spare_bits = memory->sign_extend ? 32 - 8 * memory->bytes : 0;
    const uint32_t *old = code_object_is_without_ecc(module_object(op->module)) ? to : zeros;
    EACH_LANE(lane) {
        uint32_t value = (uint32_t)((int32_t)(loaded[lane] << spare_bits) >> spare_bits);
        loaded[lane] = memory->part == PART_WHOLE ? value
                       : memory->part == PART_LOW_HALF
                           ? (old[lane] & ~(uint32_t)UINT16_MAX) | (value & UINT16_MAX)
                           : (old[lane] & UINT16_MAX) | value << 16;
    }
    lanes_merge(to, loaded, lanes);
}

static inline enum touch touch_of(const struct instruction *instruction) {
    if (instruction->action == ACTION_LOAD)
        return instruction->memory.coherent ? TOUCH_COHERENT_READ : TOUCH_READ;
    return instruction->action == ACTION_STORE ? TOUCH_WRITE : TOUCH_ATOMIC;
}

/* One of the one or two accesses of an instruction. */
static void perform(struct wave *wave, struct decoded_op *op, enum touch touch, unsigned bytes,
                    const struct addresses *at, const struct operand *data, unsigned first_result) {
    const struct instruction *instruction = &op->instruction;
    const struct memory_access *memory = &instruction->memory;
    uint32_t(*vgpr)[LANES] = wave->registers.vgpr;
    alignas(64) uint32_t narrow[1][LANES];
    bool returns = instruction->dst.kind == OPERAND_VECTOR;
    struct access access; /* clearing its taints would cost as much as a small access does */
    access.wave = wave;
    access.op = op;
    access.touch = touch;
    access.operation = instruction->action == ACTION_STORE ? ATOMIC_SWAP : memory->atomic;
    access.bytes = bytes;
    access.low = at->low;
    access.high = at->high;
    access.data = data->kind == OPERAND_VECTOR ? &vgpr[data->index] : NULL;
    access.data2 = memory->data2.kind == OPERAND_VECTOR ? &vgpr[memory->data2.index] : NULL;
    access.result = !returns ? NULL : is_narrow(memory) ? narrow : &vgpr[first_result];
    access.updated = 0;
    access.is_unused = at->is_unused;
    access.tainted = false;
    if (returns && is_narrow(memory))
        memset(narrow, 0, sizeof narrow);
    if (access.data && memory->part == PART_HIGH_HALF) {
        EACH_LANE(lane)
            narrow[0][lane] = access.data[0][lane] >> 16;
        access.data = narrow;
    }
    /* An atomic's result may overwrite its operand, which the observers have yet to see. */
    alignas(64) uint32_t operands[sizeof(uint64_t) / DWORD_BYTES][LANES];
    if (touch == TOUCH_ATOMIC && returns && access.data)
        access.data = memcpy(operands, access.data, access_dwords(&access) * sizeof *operands);
    alignas(64) uint32_t expected[sizeof(uint64_t) / DWORD_BYTES][LANES];
    bool swaps = touch == TOUCH_ATOMIC && access.operation == ATOMIC_COMPARE_SWAP && access.data2;
    if (swaps)
        access.data2 = memcpy(expected, access.data2, access_dwords(&access) * sizeof *expected);
    if (access.data && wave->history.tainted)
        take_stored_taints(&access, data, at->global | at->shared);

    if (at->addends) {
        access.operation = ATOMIC_ADD_FLOAT;
        access.data = at->addends;
    }
    if (RARELY(wave->trail)) {
        novelty_note_access(&access, GLOBAL_MEMORY, at->global);
        novelty_note_access(&access, SHARED_MEMORY, at->shared);
        novelty_note_access(&access, SCRATCH_MEMORY, at->scratch);
    }

    uint64_t effects = wave->history.effects;
    if (at->global)
        global_memory_access(&access, at->global);
    if (at->global && touch != TOUCH_READ && touch != TOUCH_WRITE &&
        effects == wave->history.effects && wave->history.hostcall == HOSTCALL_NONE)
        wave->block->may_be_waiting |= !access.is_unused && !access_is_swap_of_addition(&access);
    if (at->shared)
        shared_memory_access(&access, at->shared);
    if (at->scratch)
        scratch_access(&access, at->scratch);
    if (at->refused)
        access_deny(&access, at->refused);
    for (unsigned dword = 0; at->addends && dword < access_dwords(&access); dword++)
        lanes_merge(access.result[dword], expected[dword], at->global);
    if (swaps && !wave->history.halted)
        swap_loop_foresee(&access, at->addends ? 0 : (at->global | at->shared) & ~access.updated,
                          expected);

    lane_mask exec = registers_exec(&wave->registers);
    if (returns && is_narrow(memory))
        widen(vgpr[first_result], narrow[0], op, exec);
    if (returns && (access.tainted || wave->history.tainted))
        give_result_taints(&access, first_result, exec);
}

__attribute__((cold)) static void perform_by_dwords(struct wave *wave, struct decoded_op *op,
                                                    enum touch touch, struct addresses *at) {
    const struct instruction *instruction = &op->instruction;
    struct operand data = instruction->src[1];
    for (unsigned dword = 0; dword < instruction->memory.bytes / DWORD_BYTES; dword++) {
        struct addresses part = *at;
        add_base(&part, at->low, at->high, (uint64_t)dword * DWORD_BYTES);
        EACH_LANE_IN(lane, at->cut)
            part.global |= (lane_mask)(dword < at->dwords_inside[lane]) << lane;
        part.refused &= ~part.global;
        perform(wave, op, touch, DWORD_BYTES, &part, &data, instruction->dst.index + dword);
        data.index++;
    }
}

/* An address that nothing wrote is the mistake; where it happens to point is only an effect. */
static lane_mask with_undefined_address(struct wave *wave, struct decoded_op *op) {
    const struct taint *taint = NULL;
    lane_mask lanes = undefined_lanes(wave, &op->instruction.src[0], &taint);
    if (lanes)
        undefined_report(wave, op, taint, lanes, USE_ADDRESS);
    return wave->launch->strict ? lanes : 0;
}

/* Before an atomic or a coherent read in global memory. False if it must wait for an order that the
 * workers do not keep. */
static bool may_communicate(struct wave *wave, struct decoded_op *op, struct addresses *at) {
    enum { RUNS_FOR_TALK = 16 };
    struct block_schedule *schedule = &wave->launch->schedule;
    const struct instruction *instruction = &op->instruction;
    bool is_atomic = instruction->action == ACTION_ATOMIC,
         swaps = is_atomic && instruction->memory.atomic == ATOMIC_COMPARE_SWAP;
    unsigned lane = (unsigned)__builtin_ctzll(at->global);
    if (RARELY(hostcall_buffer_holds(wave->launch->device,
                                     (uint64_t)at->high[lane] << 32 | at->low[lane]))) {
        if (!hostcall_may_run(wave->launch))
            return false;
        wave_charge_runs(wave, RUNS_FOR_TALK);
        return true;
    }
    if (schedule->parallel && !schedule->takes_turns)
        return false;
    /* A block that may be polling needs to know whether its atomics change anything. */
    at->is_unused = is_atomic && !wave->block->communicates && !at->shared &&
                    (at->addends || (instruction->memory.data2.kind == OPERAND_NONE &&
                                     unused_result_at(wave_site(wave, op))));
    if (!at->is_unused && !turn_take(wave->worker))
        return false;
    wave->worker->atomics++;
    if (!at->is_unused) {
        block_note_talk(wave->block);
        wave_charge_runs(wave, RUNS_FOR_TALK);
    }
    /* Cells that blocks wait on are checked lane by lane. */
    if (schedule->priority.has_seen_wait && schedule->resident.count > 1)
        wave_charge_runs(wave, is_atomic ? 2 * (unsigned)__builtin_popcountll(at->global)
                                         : RUNS_FOR_TALK);
    if (swaps)
        speculation_meet_swap(wave->launch);
    return true;
}

bool access_execute(struct wave *wave, struct decoded_op *op) {
    lane_mask lanes = registers_exec(&wave->registers);
    if (!lanes)
        return true;
    const struct instruction *instruction = &op->instruction;
    const struct memory_access *memory = &instruction->memory;
    struct addresses first, second;
    lane_mask undefined = wave->history.tainted ? with_undefined_address(wave, op) : 0;
    if (bounds_concern(wave, op))
        undefined |= bounds_check_access(wave, op, touch_of(instruction), lanes & ~undefined);
    find_addresses(&wave->registers, instruction, instruction->offset, lanes & ~undefined, &first);
    first.refused |= undefined;
    enum touch touch = touch_of(instruction);
    bool is_atomic_store = touch == TOUCH_WRITE && wave->history.next_store_is_atomic &&
                           !first.scratch && memory->bytes <= sizeof(uint64_t);
    if (is_atomic_store) {
        touch = TOUCH_ATOMIC;
        wave->history.next_store_is_atomic = false;
    }
    alignas(64) uint32_t addends[sizeof(uint64_t) / DWORD_BYTES][LANES];
    if (instruction->action == ACTION_ATOMIC && memory->atomic == ATOMIC_COMPARE_SWAP &&
        first.global && swap_loop_is_one_addition(wave, op, first.global, addends))
        first.addends = addends;
    if (first.global && (touch == TOUCH_ATOMIC || touch == TOUCH_COHERENT_READ) &&
        !may_communicate(wave, op, &first))
        return false;
    if (instruction->action == ACTION_ATOMIC && memory->atomic == ATOMIC_AND &&
        !wave->launch->schedule.clears_bits)
        wave->launch->schedule.clears_bits = true;
    /* The first result may overwrite the register that holds the address. */
    if (memory->paired)
        find_addresses(&wave->registers, instruction, memory->offset2, lanes & ~undefined, &second);
    if (wave->strays.count)
        bounds_forget_result(wave, instruction);
    if (first.cut && touch != TOUCH_ATOMIC)
        perform_by_dwords(wave, op, touch, &first);
    else
        perform(wave, op, touch, memory->bytes, &first, &instruction->src[1],
                instruction->dst.index);
    if (memory->paired)
        perform(wave, op, touch, memory->bytes, &second, &memory->data2,
                instruction->dst.index + memory->bytes / DWORD_BYTES);
    return true;
}
