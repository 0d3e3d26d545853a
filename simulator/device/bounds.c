/* Watching additions to pointers, and the accesses that follow. */
#include "simulator/device/bounds.h"

#include "simulator/device/access.h"

/* A 64-bit sum that is about to be made: a pointer, perhaps, and the step that is added to it. */
struct sum {
    const uint32_t *low, *high, *step;
    uint32_t from, to; /* the places of the pointer's lower half, and of the sum's */
};

/* A scalar instruction runs even if no lane is active. */
ALWAYS_INLINE lane_mask lanes_of(const struct wave *wave, const struct instruction *instruction) {
    return instruction->action == ACTION_SCALAR ? ALL_LANES : registers_exec(&wave->registers);
}

/* The lanes in which `bytes` at low + step lie inside the area. */
ALWAYS_INLINE lane_mask lanes_inside(const struct area *area, const uint32_t *low,
                                     const uint32_t *step, uint32_t offset, unsigned bytes) {
    if (area->size < bytes)
        return 0;
    uint32_t inside[LANES], start = (uint32_t)area->address - offset,
                            last = (uint32_t)LESSER(area->size - bytes, UINT32_MAX);
    EACH_LANE(lane)
        inside[lane] = -(uint32_t)(low[lane] + (step ? step[lane] : 0) - start <= last);
    return lanes_to_mask(inside);
}

ALWAYS_INLINE bool find_area(struct wave *wave, struct decoded_op *op, uint64_t address,
                             struct area *area) {
    /* Shared memory's map stays as it is, and a loop mostly alternates between two arrays. */
    struct area *recent = wave->history.recent_areas;
    for (unsigned i = 0; i < RECENT_AREAS; i++)
        if (address - recent[i].address < recent[i].size) {
            *area = recent[i];
            return true;
        }
    if (!variable_map_find(wave, op, address, area))
        return false;
    if (address >> 32 != APERTURE_PRIVATE) {
        memmove(recent + 1, recent, (RECENT_AREAS - 1) * sizeof *recent);
        recent[0] = *area;
    }
    return true;
}

ALWAYS_INLINE void begin_addition(struct wave *wave, const struct instruction *instruction) {
    struct addition *addition = &wave->addition;
    operand_read_row(addition->addends[0], &wave->registers, &instruction->src[0], 0);
    operand_read_row(addition->addends[1], &wave->registers, &instruction->src[1], 0);
    addition->lower = instruction;
}

static bool subtracts(const struct instruction *instruction) {
    return instruction->name[strlen("v_")] == 's';
}

ALWAYS_INLINE bool finishes_join(const struct wave *wave, const struct decoded_op *op) {
    return wave->addition.join && bounds_joins_with(wave->addition.join, op);
}

ALWAYS_INLINE void begin_join(struct wave *wave, const struct decoded_op *op, unsigned lane) {
    struct addition *addition = &wave->addition;
    addition->join = NULL;
    for (unsigned side = 0; side < JOIN_SOURCES; side++) {
        const struct operand *source = &op->instruction.src[side];
        if (source->kind != OPERAND_NONE &&
            operand_in_lane(&wave->registers, source, 0, lane) == APERTURE_SHARED) {
            addition->join = op;
            addition->side = side;
        }
    }
}

/* The quick way */

bool bounds_sum_stays_inside(struct wave *wave, struct decoded_op *op, lane_mask lanes,
                             uint32_t high, const uint32_t *low, const uint32_t *sum) {
    struct area area;
    if (!find_area(wave, op, (uint64_t)high << 32 | low[__builtin_ctzll(lanes)], &area))
        return true;
    uint32_t inside[LANES], start = (uint32_t)area.address,
                            size = (uint32_t)LESSER(area.size, UINT32_MAX);
    EACH_LANE(lane)
        inside[lane] = -(uint32_t)(GREATER(low[lane] - start, sum[lane] - start) < size);
    return !(lanes & ~lanes_to_mask(inside));
}

ALWAYS_INLINE bool stays_inside(struct wave *wave, struct decoded_op *op, lane_mask lanes) {
    const struct instruction *instruction = &op->instruction;
    uint32_t(*addends)[LANES] = wave->addition.addends;
    for (unsigned side = 0; side < 2; side++) {
        uint32_t high = operand_in_lane(&wave->registers, &instruction->src[side], 0,
                                        (unsigned)__builtin_ctzll(lanes));
        if (!bounds_may_point_to_variable(wave, high))
            continue;
        alignas(64) uint32_t sum[LANES];
        EACH_LANE(lane)
            sum[lane] = addends[0][lane] + addends[1][lane];
        if (subtracts(instruction) ||
            !bounds_sum_stays_inside(wave, op, lanes, high, addends[side], sum))
            return false;
    }
    return true;
}

ALWAYS_INLINE bool try_variable(struct wave *wave, struct decoded_op *op, lane_mask lanes) {
    const struct instruction *instruction = &op->instruction;
    unsigned lane = (unsigned)__builtin_ctzll(lanes);
    uint64_t address = (uint64_t)APERTURE_PRIVATE << 32 |
                       operand_in_lane(&wave->registers, &instruction->src[0], 0, lane);
    struct area area;
    /* The access goes the quick way only if all lanes have the address of this one. */
    uint32_t high = operand_in_lane(&wave->registers, &instruction->src[0], 1, lane);
    if (!bounds_may_point_to_variable(wave, high))
        return access_try_flat_quickly(wave, op, lanes);
    return high == APERTURE_PRIVATE &&
           (!variable_map_find(wave, op, address, &area) || !area.variable ||
            area_holds(&area, address + (uint64_t)instruction->offset,
                       instruction->memory.bytes)) &&
           access_try_flat_quickly(wave, op, lanes);
}

bool bounds_try_quickly(struct wave *wave, struct decoded_op *op, lane_mask lanes) {
    const struct instruction *instruction = &op->instruction;
    if (!lanes)
        return false;
    if (op->role == ROLE_REACHES_ON)
        return try_variable(wave, op, lanes);
    if (op->role == ROLE_JOINS && finishes_join(wave, op))
        return false;
    if (op->role == ROLE_JOINS)
        begin_join(wave, op, (unsigned)__builtin_ctzll(lanes));
    else if (op->role == ROLE_ADDS_LOW)
        begin_addition(wave, instruction);
    else if (op->role == ROLE_ADDS_HIGH
                 ? !stays_inside(wave, op, lanes_of(wave, instruction))
                 : bounds_may_point_to_variable(
                       wave, operand_in_lane(&wave->registers, &instruction->src[2], 1,
                                             (unsigned)__builtin_ctzll(lanes))))
        return false;
    instruction->execute(&wave->registers, instruction);
    return true;
}

/* The full way */

/* Takes some of `*left` whose pointers belong together, and gives their area. Returns those lanes,
 * or none if the ones that it took point to no variable. */
static lane_mask take_group(struct wave *wave, struct decoded_op *op, const struct sum *pointer,
                            lane_mask *left, struct area *home, bool *is_stray) {
    const struct strays *strays = &wave->strays;
    *is_stray = true;
    for (const struct stray *stray = strays->items; stray < strays->items + strays->count; stray++)
        if (stray->place == pointer->from && stray->lanes & *left) {
            lane_mask lanes = stray->lanes & *left;
            *left &= ~lanes;
            *home = stray->home;
            return lanes;
        }
    *is_stray = false;
    unsigned lane = (unsigned)__builtin_ctzll(*left);
    lane_mask lanes = *left & lanes_holding(pointer->high, pointer->high[lane]);
    bool found =
        !strays->incomplete && bounds_may_point_to_variable(wave, pointer->high[lane]) &&
        find_area(wave, op, (uint64_t)pointer->high[lane] << 32 | pointer->low[lane], home);
    if (found)
        lanes &= lanes_inside(home, pointer->low, NULL, 0, 1) | (lane_mask)1 << lane;
    *left &= ~lanes;
    return found ? lanes : 0;
}

/* The compiler works out `a + N` itself if a's address is a constant, and that may be where the
 * next variable starts. So lanes that step back from such a start may be in the right, unless
 * others are already inside or go forward from it. */
static bool may_start_from_an_end(struct wave *wave, struct decoded_op *op, const struct sum *sum,
                                  const struct area *home, lane_mask lanes) {
    struct area before;
    if (home->address >> 32 == APERTURE_PRIVATE ||
        lanes & ~lanes_holding(sum->low, (uint32_t)home->address) ||
        !variable_map_find(wave, op, home->address - 1, &before))
        return false;
    if (before.variable && before.variable->end_is_unused &&
        !variable_maps_had_escape(module_variable_maps(op->module)))
        return false;
    EACH_LANE_IN(lane, lanes)
        if ((int32_t)sum->step[lane] > 0)
            return false;
    return true;
}

/* Adds the stray sums to PLACE_RESULT. */
static void find_stray_sums(struct wave *wave, struct decoded_op *op, const struct sum *sum,
                            lane_mask left) {
    while (left) {
        struct area home;
        bool is_stray;
        lane_mask lanes = take_group(wave, op, sum, &left, &home, &is_stray),
                  leaving = lanes ? lanes & ~lanes_inside(&home, sum->low, sum->step, 0, 1) : 0;
        /* A pointer that could belong to either variable is held to neither from now on. */
        if (leaving && !is_stray && may_start_from_an_end(wave, op, sum, &home, lanes))
            home = (struct area){0};
        strays_add(&wave->strays, PLACE_RESULT, leaving & ~strays_at(&wave->strays, PLACE_RESULT),
                   &home);
    }
}

static void finish_sum(struct wave *wave, const struct sum *sum, lane_mask lanes) {
    strays_copy(&wave->strays, sum->to, PLACE_RESULT, lanes);
    strays_clear(&wave->strays, PLACE_RESULT, ALL_LANES);
}

/* The lanes whose upper half is that of a pointer to a variable, or of one not far from it. */
static lane_mask pointer_lanes(const struct wave *wave, const uint32_t *high) {
    lane_mask lanes = 0;
    EACH_LANE(lane)
        lanes |= (lane_mask)(bounds_may_point_to_variable(wave, high[lane]) ||
                             bounds_may_point_to_variable(wave, high[lane] + 1))
                 << lane;
    return lanes;
}

static void finish_addition(struct wave *wave, struct decoded_op *op,
                            const struct instruction *instruction) {
    struct addition *addition = &wave->addition;
    const struct instruction *lower = addition->lower;
    lane_mask lanes = lanes_of(wave, instruction), pointers[2];
    alignas(64) uint32_t high[2][LANES], negated[LANES];
    for (unsigned side = 0; side < 2; side++) {
        operand_read_row(high[side], &wave->registers, &instruction->src[side], 0);
        pointers[side] = pointer_lanes(wave, high[side]);
    }
    strays_flow(wave, instruction);
    EACH_LANE(lane)
        negated[lane] = -addition->addends[1][lane];
    /* The difference of two pointers is no pointer. */
    struct sum sum = {0};
    for (unsigned side = 0; side < (subtracts(instruction) ? 1 : 2); side++) {
        sum = (struct sum){addition->addends[side], high[side],
                           subtracts(instruction) ? negated : addition->addends[!side],
                           PLACE_ADDEND + side, stray_place_of(&lower->dst, 0)};
        find_stray_sums(wave, op, &sum, lanes & pointers[side] & ~pointers[!side]);
    }
    finish_sum(wave, &sum, lanes);
    for (unsigned side = 0; side < 2; side++)
        strays_clear(&wave->strays, PLACE_ADDEND + side, ALL_LANES);
}

static void add_product(struct wave *wave, struct decoded_op *op,
                        const struct instruction *instruction) {
    const struct registers *registers = &wave->registers;
    const struct operand *src = instruction->src;
    lane_mask lanes = lanes_of(wave, instruction);
    alignas(64) uint32_t low[LANES], high[LANES], step[LANES];
    operand_read_row(low, registers, &src[2], 0);
    operand_read_row(high, registers, &src[2], 1);
    EACH_LANE(lane)
        step[lane] = operand_in_lane(registers, &src[0], 0, lane) *
                     operand_in_lane(registers, &src[1], 0, lane);
    strays_copy(&wave->strays, PLACE_ADDEND, stray_place_of(&src[2], 0), lanes);
    strays_flow(wave, instruction);
    struct sum sum = {low, high, step, PLACE_ADDEND, stray_place_of(&instruction->dst, 0)};
    find_stray_sums(wave, op, &sum, lanes);
    finish_sum(wave, &sum, lanes);
    strays_clear(&wave->strays, PLACE_ADDEND, ALL_LANES);
}

/* The sum equals the step, and the code may go on with either. If it takes the step, the source
 * that stands for the array's address is not even set. */
static void finish_join(struct wave *wave, struct decoded_op *op,
                        const struct instruction *instruction) {
    struct addition *addition = &wave->addition;
    const struct operand *src = instruction->src;
    lane_mask lanes = lanes_of(wave, instruction);
    alignas(64) uint32_t low[LANES] = {0}, high[LANES], step[LANES] = {0};
    EACH_LANE(lane) {
        high[lane] = APERTURE_SHARED;
        for (unsigned side = 0; side < JOIN_SOURCES; side++)
            if (side != addition->side && src[side].kind != OPERAND_NONE)
                step[lane] |= operand_in_lane(&wave->registers, &src[side], 0, lane);
    }
    addition->join = NULL;
    strays_flow(wave, instruction);
    struct sum sum = {low, high, step, PLACE_NOWHERE, stray_place_of(&instruction->dst, 0)};
    find_stray_sums(wave, op, &sum, lanes);
    if (src[2].kind == OPERAND_NONE && src[!addition->side].kind == OPERAND_VECTOR)
        strays_copy(&wave->strays, stray_place_of(&src[!addition->side], 0), PLACE_RESULT, lanes);
    finish_sum(wave, &sum, lanes);
}

void bounds_follow(struct wave *wave, struct decoded_op *op,
                   const struct instruction *instruction) {
    if (op->role == ROLE_ADDS_HIGH && wave->addition.lower) {
        finish_addition(wave, op, instruction);
    } else if (op->role == ROLE_ADDS_PRODUCT) {
        add_product(wave, op, instruction);
    } else if (op->role == ROLE_JOINS && finishes_join(wave, op)) {
        finish_join(wave, op, instruction);
    } else {
        lane_mask exec = registers_exec(&wave->registers);
        if (op->role == ROLE_JOINS && exec)
            begin_join(wave, op, (unsigned)__builtin_ctzll(exec));
        if (op->role == ROLE_ADDS_LOW) {
            begin_addition(wave, &op->instruction);
            for (unsigned side = 0; side < 2; side++)
                strays_copy(&wave->strays, PLACE_ADDEND + side,
                            stray_place_of(&instruction->src[side], 0), ALL_LANES);
        }
        strays_flow(wave, instruction);
    }
}

static enum origin memory_of(const struct area *area) {
    return area->address >> 32 == APERTURE_SHARED    ? ORIGIN_SHARED
           : area->address >> 32 == APERTURE_PRIVATE ? ORIGIN_VARIABLE
                                                     : ORIGIN_GLOBAL;
}

/* Returns the lanes that must not go ahead. */
static lane_mask note_leaving(struct wave *wave, struct decoded_op *op, enum touch touch,
                              const struct sum *pointer, const struct area *home, lane_mask lanes) {
    const struct instruction *instruction = &op->instruction;
    unsigned bytes = instruction->memory.bytes, lane = (unsigned)__builtin_ctzll(lanes);
    uint64_t address =
        ((uint64_t)pointer->high[lane] << 32 | pointer->low[lane]) + (uint64_t)instruction->offset;
    struct site *site = wave_site(wave, op);
    /* A library is written for this hardware. HIP itself updates a char or a half through the dword
     * around it, and the compiler may load more of a struct than there is. */
    bool begins_inside = area_holds(home, address, 1);
    if (site_is_in_library(site) ||
        (begins_inside &&
         (!home->variable->dimensions || (bytes <= DWORD_BYTES && !site_is_learners(site)))))
        return 0;
    incident_note(wave, lanes,
                  &(struct incident){.type = INCIDENT_BEYOND_VARIABLE,
                                     .site = site,
                                     .touch = touch,
                                     .origin = memory_of(home),
                                     .variable = home->variable,
                                     .offset = (int64_t)(address - home->address),
                                     .bytes = bytes});
    /* Shared memory refuses the lanes that leave it altogether, and shows them to the observers. */
    const struct area shared = {(uint64_t)APERTURE_SHARED << 32, wave->launch->shared_bytes, NULL};
    if (memory_of(home) == ORIGIN_SHARED)
        lanes &= lanes_inside(&shared, pointer->low, NULL, (uint32_t)instruction->offset, bytes);
    return lanes;
}

/* In `atomicAdd(&bins[64], 1)` the compiler has done the addition, and only the source shows that
 * the next variable is not meant. */
static void prefer_named_array(struct wave *wave, struct decoded_op *op, uint64_t address,
                               struct area *home) {
    struct area before;
    if (address == home->address && variable_map_find(wave, op, address - 1, &before) &&
        before.variable && before.variable->element_size == op->instruction.memory.bytes &&
        strcmp(before.variable->name, site_indexed_argument(wave_site(wave, op))) == 0)
        *home = before;
}

static void note_escape(struct wave *wave, struct decoded_op *op, const struct sum *pointer,
                        lane_mask lanes) {
    const struct operand *data = &op->instruction.src[1];
    lanes &= ~lanes_holding(pointer->high, APERTURE_PRIVATE);
    for (unsigned dword = 0; dword < data->dwords; dword++)
        if (strays_at(&wave->strays, stray_place_of(data, dword)) & lanes)
            variable_maps_note_escape(module_variable_maps(op->module));
}

lane_mask bounds_check_access(struct wave *wave, struct decoded_op *op, enum touch touch,
                              lane_mask left) {
    const struct instruction *instruction = &op->instruction;
    const struct operand *address = &instruction->src[0];
    /* Newer compilers give some atomics a branch for each memory. */
    bool is_shared = instruction->memory.space == SPACE_SHARED;
    if (address->kind != OPERAND_VECTOR ||
        (instruction->memory.space != SPACE_FLAT &&
         (touch != TOUCH_ATOMIC || (!is_shared && address->dwords != 2))))
        return 0;
    alignas(64) uint32_t aperture[LANES];
    EACH_LANE(lane)
        aperture[lane] = APERTURE_SHARED;
    const struct sum pointer = {.low = wave->registers.vgpr[address->index],
                                .high =
                                    is_shared ? aperture : wave->registers.vgpr[address->index + 1],
                                .from = stray_place_of(address, 0)};
    if (wave->strays.count)
        note_escape(wave, op, &pointer, left);
    if (op->role != ROLE_REACHES_ON)
        left &= strays_at(&wave->strays, pointer.from);
    lane_mask refused = 0;
    while (left) {
        struct area home;
        bool is_stray;
        lane_mask lanes = take_group(wave, op, &pointer, &left, &home, &is_stray);
        if (lanes && !is_stray && touch == TOUCH_ATOMIC) {
            unsigned lane = (unsigned)__builtin_ctzll(lanes);
            prefer_named_array(wave, op, (uint64_t)pointer.high[lane] << 32 | pointer.low[lane],
                               &home);
        }
        if (!lanes || !home.variable)
            continue;
        lanes &= ~lanes_inside(&home, pointer.low, NULL, (uint32_t)instruction->offset,
                               instruction->memory.bytes);
        if (lanes)
            refused |= note_leaving(wave, op, touch, &pointer, &home, lanes);
    }
    return refused;
}

void bounds_forget_result(struct wave *wave, const struct instruction *instruction) {
    for (unsigned dword = 0; dword < instruction->dst.dwords; dword++)
        strays_clear(&wave->strays, stray_place_of(&instruction->dst, dword),
                     registers_exec(&wave->registers));
}
