/* Saving the rounds of atomicAdd()'s compare-and-swap loop. */
#include "simulator/device/swap_loop.h"

#include "simulator/device/atomic.h"
#include "simulator/device/turn.h"
#include "simulator/device/unused_result.h"

static bool adds_floats(const struct instruction *instruction) {
    return instruction->action == ACTION_VECTOR && (strcmp(instruction->name, "v_add_f32") == 0 ||
                                                    strcmp(instruction->name, "v_add_f64") == 0);
}

bool swap_loop_may_add_at(const struct module *module, uint64_t offset,
                          const struct instruction *instruction) {
    enum { REACH = 32 };
    if (!adds_floats(instruction) || instruction->modifiers.modified_sources)
        return false;
    struct instruction next = *instruction;
    for (unsigned i = 0; i < REACH && module_decode_at(module, offset += next.length, &next); i++) {
        if (next.action == ACTION_ATOMIC)
            return next.memory.atomic == ATOMIC_COMPARE_SWAP;
        if (next.flops32 || next.flops64 || next.action == ACTION_BRANCH)
            break;
    }
    return false;
}

void swap_loop_note_addition(struct wave *wave, const struct instruction *instruction) {
    wave->history.has_addends = true;
    for (unsigned side = 0; side < 2; side++)
        for (unsigned dword = 0; dword < instruction->dst.dwords; dword++)
            operand_read_row(wave->float_addends[side][dword], &wave->registers,
                             &instruction->src[side], dword);
}

/* False unless the last addition made each lane's new value from its guess, with no risk of an
 * overflow that the observers would have to hear of. */
static bool find_addends(struct wave *wave, const struct instruction *swap,
                         uint32_t (*addends)[LANES]) {
    const unsigned dwords = swap->memory.bytes / DWORD_BYTES;
    uint32_t(*guesses)[LANES] = &wave->registers.vgpr[swap->memory.data2.index];
    lane_mask exec = registers_exec(&wave->registers);
    for (unsigned side = 0; side < 2; side++) {
        uint32_t(*others)[LANES] = wave->float_addends[!side], wrong[LANES];
        EACH_LANE(lane)
            wrong[lane] = atomic_is_huge(swap->memory.bytes, guesses[dwords - 1][lane]) +
                          atomic_is_huge(swap->memory.bytes, others[dwords - 1][lane]);
        for (unsigned dword = 0; dword < dwords; dword++)
            EACH_LANE(lane)
                wrong[lane] |= guesses[dword][lane] ^ wave->float_addends[side][dword][lane];
        if (!(exec & ~lanes_holding(wrong, 0))) {
            memcpy(addends, others, dwords * sizeof *addends);
            return true;
        }
    }
    return false;
}

bool swap_loop_is_one_addition(struct wave *wave, struct decoded_op *op, lane_mask global,
                               uint32_t (*addends)[LANES]) {
    struct wave_history *history = &wave->history;
    struct block_schedule *schedule = &wave->launch->schedule;
    struct site *site = wave_site(wave, op);
    bool is_heard = wave->listeners->instruction[0],
         is_addition = history->has_addends && !is_heard &&
                       global == registers_exec(&wave->registers) &&
                       (uint8_t)wave->registers.mode == MODE_USUAL &&
                       !(history->tainted && undefined_is_read(wave, &op->instruction)) &&
                       op->instruction.dst.kind == OPERAND_VECTOR && unused_result_at(site) &&
                       find_addends(wave, &op->instruction, addends);
    if (!is_addition && history->has_stale_guess)
        schedule->order_shows = true;
    if (!is_addition && !is_heard && !schedule->parallel && site_is_in_atomic_add(site))
        schedule->needs_guesses = true;
    history->has_stale_guess = false;
    return is_addition;
}

bool swap_loop_await_guess(struct wave *wave, struct site *site) {
    const struct block_schedule *schedule = &wave->launch->schedule;
    if (turn_is_held(wave->worker) || !schedule->takes_turns || schedule->needs_guesses ||
        wave->listeners->instruction[0] || !site_is_in_atomic_add(site))
        return turn_take_or_stop(wave);
    return wave->history.has_stale_guess = true;
}

/* The value that each cell will hold. A slot is 0, or one more than the cell's first lane. */
struct cells {
    uint8_t slots[2 * LANES];
    uint64_t values[LANES];
};

static uint64_t *cell_of(struct cells *cells, const struct access *access, unsigned lane) {
    unsigned slot = access->low[lane] / access->bytes % (2 * LANES);
    while (cells->slots[slot] &&
           access_address(access, cells->slots[slot] - 1u) != access_address(access, lane))
        slot = (slot + 1) % (2 * LANES);
    if (!cells->slots[slot]) {
        cells->slots[slot] = (uint8_t)(lane + 1);
        cells->values[lane] = lane_value_in(access->result, lane, access->bytes);
    }
    return &cells->values[cells->slots[slot] - 1];
}

void swap_loop_foresee(const struct access *access, lane_mask failed, uint32_t (*expected)[LANES]) {
    struct wave *wave = access->wave;
    const unsigned bytes = access->bytes;
    wave->history.has_addends = false;
    wave->history.retries_swap = failed && site_is_in_atomic_add(wave_site(wave, access->op));
    if (!wave->history.retries_swap || !(failed & (failed - 1)) || !access->result ||
        wave->history.tainted || wave->listeners->instruction[0])
        return;
    struct cells cells;
    memset(cells.slots, 0, sizeof cells.slots);
    EACH_LANE_IN(lane, failed) {
        uint64_t guessed = lane_value_in(expected, (unsigned)lane, bytes),
                 first = lane_value_in(wave->float_addends[0], (unsigned)lane, bytes),
                 second = lane_value_in(wave->float_addends[1], (unsigned)lane, bytes),
                 *cell = cell_of(&cells, access, (unsigned)lane);
        /* A lane that got its own guess back would take its swap for a success. */
        if ((first != guessed && second != guessed) || *cell == guessed)
            return;
        for (unsigned dword = 0; dword < access_dwords(access); dword++)
            access->result[dword][lane] = (uint32_t)(*cell >> 32 * dword);
        *cell = atomic_add_floats(bytes, *cell, first == guessed ? second : first);
    }
}
