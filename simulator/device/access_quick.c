/* The quick way through a load or a store: the choice of memory. */
#include "simulator/device/access.h"

static void extend_sign(uint32_t *row, lane_mask lanes, unsigned bytes) {
    uint32_t extended[LANES];
    EACH_LANE(lane)
        extended[lane] = (uint32_t)bits_signed_field(row[lane], 0, 8 * bytes);
    lanes_merge(row, extended, lanes);
}

static bool try_shared(struct wave *wave, struct decoded_op *op, lane_mask lanes,
                       const struct quick_access *at) {
    if (op->instruction.memory.bytes < DWORD_BYTES || at->base % DWORD_BYTES ||
        !lanes_are_alike(at->high, lanes))
        return false;
    return op->instruction.action == ACTION_LOAD
               ? shared_memory_try_quick_load(wave, op, lanes, at)
               : shared_memory_try_quick_store(wave, op, lanes, at);
}

bool access_try_quickly(struct wave *wave, struct decoded_op *op, lane_mask lanes,
                        const struct quick_access *at) {
    const struct memory_access *memory = &op->instruction.memory;
    if (memory->space == SPACE_FLAT && at->high[__builtin_ctzll(lanes)] == APERTURE_SHARED)
        return try_shared(wave, op, lanes, at);
    if (!global_memory_try_quickly(wave, op, lanes, at))
        return false;
    if (RARELY(memory->sign_extend))
        extend_sign(at->rows[0], lanes, memory->bytes);
    return true;
}

/* Most accesses at -O0 are of one variable by all lanes. */
bool access_try_flat_quickly(struct wave *wave, struct decoded_op *op, lane_mask lanes) {
    const struct quick_access at = access_in_registers(&wave->registers, &op->instruction);
    unsigned first = (unsigned)__builtin_ctzll(lanes);
    if (at.high[first] != APERTURE_PRIVATE)
        return access_try_quickly(wave, op, lanes, &at);
    return lanes_are_alike(at.low, lanes) && lanes_are_alike(at.high, lanes) &&
           scratch_try_quickly(wave, &op->instruction, at.low[first] + (uint32_t)at.base, lanes);
}
