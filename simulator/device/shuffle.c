/* Instructions that move values between lanes through the LDS hardware. */
#include "simulator/device/access.h"

static unsigned swizzled(unsigned lane, unsigned pattern) {
    enum { QUAD_MODE = 0x8000, FIELD_BITS = 5, FIELD = (1 << FIELD_BITS) - 1 };
    if (pattern & QUAD_MODE)
        return (lane & ~3u) | (pattern >> 2 * (lane & 3) & 3);
    unsigned inside = ((lane & pattern) | pattern >> FIELD_BITS) ^ pattern >> 2 * FIELD_BITS;
    return (lane & ~(unsigned)FIELD) | (inside & FIELD);
}

static inline int8_t lane_at(uint32_t address, uint32_t offset) {
    return (int8_t)((address + offset) / DWORD_BYTES % LANES);
}

/* Returns the lanes whose source is idle. */
static lane_mask find_sources(const struct instruction *instruction,
                              const uint32_t *restrict addresses, lane_mask exec,
                              int8_t sources[restrict LANES]) {
    const uint32_t offset = (uint32_t)instruction->offset;
    if (instruction->action == ACTION_PERMUTE) {
        memset(sources, -1, LANES);
        EACH_LANE_IN(lane, exec)
            sources[lane_at(addresses[lane], offset)] = (int8_t)lane;
        return 0;
    }
    if (instruction->action == ACTION_SWIZZLE)
        EACH_LANE(lane)
            sources[lane] = (int8_t)swizzled(lane, offset);
    else
        EACH_LANE(lane)
            sources[lane] = lane_at(addresses[lane], offset);
    lane_mask idle = 0;
    EACH_LANE_IN(lane, ~exec)
        sources[lane] = -1;
    EACH_LANE_IN(lane, exec == ALL_LANES ? 0 : exec)
        idle |= (~exec >> sources[lane] & 1) << lane;
    return idle;
}

/* A lane without a source gets 0. */
static void move(struct wave *wave, struct decoded_op *op, const int8_t sources[restrict LANES],
                 const uint32_t *restrict data, uint32_t *restrict result) {
    NOTIFY(wave->listeners, shuffle, wave, op, sources, data);
    EACH_LANE(lane)
        result[lane] = data[(uint8_t)sources[lane] % LANES];
    EACH_LANE(lane)
        result[lane] &= -(uint32_t)(sources[lane] >= 0);
    wave_charge_runs(wave, 1);
}

bool shuffle_try_quickly(struct wave *wave, struct decoded_op *op, const uint32_t *addresses,
                         const uint32_t *data, uint32_t *result) {
    int8_t sources[LANES];
    if (find_sources(&op->instruction, addresses, registers_exec(&wave->registers), sources))
        return false;
    move(wave, op, sources, data, result);
    return true;
}

void shuffle_execute(struct wave *wave, struct decoded_op *op) {
    const struct instruction *instruction = &op->instruction;
    int8_t sources[LANES];
    const lane_mask exec = registers_exec(&wave->registers),
                    idle =
                        find_sources(instruction, wave->registers.vgpr[instruction->src[0].index],
                                     exec, sources);
    unsigned moved = instruction->src[instruction->action == ACTION_SWIZZLE ? 0 : 1].index;
    alignas(64) uint32_t result[LANES];
    move(wave, op, sources, wave->registers.vgpr[moved], result);
    EACH_LANE_IN(lane, idle)
        result[lane] = 0;
    lanes_merge(wave->registers.vgpr[instruction->dst.index], result, exec);
    if (!wave->launch->checks || (!idle && !wave->history.tainted))
        return;
    struct taint taint;
    undefined_shuffle(wave, op, &wave->taints[moved], sources, idle, &taint);
    taint_assign(&wave->taints[instruction->dst.index], &taint, exec);
    wave->history.tainted = true;
}
