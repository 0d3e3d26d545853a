/* Accesses to per-thread memory: variables at -O0, local arrays, spilled registers and the call
 * stack. */
#include "simulator/device/access.h"

#include <limits.h>

__attribute__((noinline)) void scratch_extend(struct scratch *scratch, uint32_t rows) {
    if (rows > scratch->capacity) {
        size_t capacity = scratch->capacity;
        scratch->taints = heap_grow(scratch->taints, rows, &capacity, sizeof *scratch->taints);
        capacity = scratch->capacity;
        scratch->rows = heap_grow(scratch->rows, rows, &capacity, sizeof *scratch->rows);
        scratch->capacity = (uint32_t)capacity;
    }
    for (; scratch->used < rows; scratch->used++) {
        scratch->taints[scratch->used] =
            (struct taint){.undefined = {ALL_LANES, ALL_LANES, ALL_LANES, ALL_LANES}};
        memset(scratch->rows[scratch->used], 0, sizeof *scratch->rows);
    }
}

/* False if the bytes lie beyond what the launch gives each thread. */
static inline bool make_room(struct wave *wave, uint32_t offset, unsigned bytes) {
    uint64_t rows = ((uint64_t)offset + bytes + DWORD_BYTES - 1) / DWORD_BYTES;
    if (rows <= wave->scratch.used)
        return true;
    if (rows > wave->launch->scratch_rows)
        return false;
    scratch_extend(&wave->scratch, (uint32_t)rows);
    return true;
}

static inline void copy_row(uint32_t *to, const uint32_t *from, lane_mask lanes) {
    if (lanes == ALL_LANES)
        memcpy(to, from, LANES * sizeof *to);
    else
        lanes_merge(to, from, lanes);
}

/* A bool, a char or a short. */
__attribute__((noinline)) static bool try_narrow(struct wave *wave,
                                                 const struct instruction *instruction,
                                                 uint32_t offset, lane_mask lanes) {
    const unsigned bytes = instruction->memory.bytes, first = offset % DWORD_BYTES,
                   shift = first * CHAR_BIT, width = bytes * CHAR_BIT;
    if (offset % bytes || !make_room(wave, offset, bytes))
        return false;
    uint32_t *row = wave->scratch.rows[offset / DWORD_BYTES], result[LANES];
    lane_mask *undefined = &wave->scratch.taints[offset / DWORD_BYTES].undefined[first];
    if (instruction->action == ACTION_STORE) {
        const uint32_t *data = wave->registers.vgpr[instruction->src[1].index],
                       field = ((1u << width) - 1) << shift;
        EACH_LANE(lane)
            result[lane] = (row[lane] & ~field) | (data[lane] << shift & field);
        lanes_merge(row, result, lanes);
        undefined[0] &= ~lanes;
        undefined[bytes - 1] &= ~lanes;
        return true;
    }
    if ((undefined[0] | undefined[bytes - 1]) & lanes)
        return false;
    EACH_LANE(lane)
        result[lane] = instruction->memory.sign_extend
                           ? (uint32_t)bits_signed_field(row[lane], shift, width)
                           : bits_field(row[lane], shift, width);
    lanes_merge(wave->registers.vgpr[instruction->dst.index], result, lanes);
    return true;
}

bool scratch_try_quickly(struct wave *wave, const struct instruction *instruction, uint32_t offset,
                         lane_mask lanes) {
    unsigned bytes = instruction->memory.bytes, dwords = bytes / DWORD_BYTES;
    if (RARELY(bytes < DWORD_BYTES))
        return try_narrow(wave, instruction, offset, lanes);
    if (offset % DWORD_BYTES || !make_room(wave, offset, bytes))
        return false;
    uint32_t(*rows)[LANES] = &wave->scratch.rows[offset / DWORD_BYTES];
    struct taint *taints = &wave->scratch.taints[offset / DWORD_BYTES];
    if (instruction->action == ACTION_STORE) {
        for (unsigned i = 0; i < dwords; i++) {
            copy_row(rows[i], wave->registers.vgpr[instruction->src[1].index + i], lanes);
            for (unsigned byte = 0; byte < DWORD_BYTES; byte++)
                taints[i].undefined[byte] &= ~lanes;
        }
        return true;
    }

    bool is_flat = instruction->memory.space == SPACE_FLAT;
    for (unsigned i = 0; i < dwords && (is_flat || wave->history.tainted); i++)
        if (is_flat ? taint_any(&taints[i]) & lanes : taint_is_spilled(&taints[i], lanes))
            return false;
    for (unsigned i = 0; i < dwords; i++)
        copy_row(wave->registers.vgpr[instruction->dst.index + i], rows[i], lanes);
    return true;
}

/* Only a flat load in a strict build is known to read a variable. Any other may be restoring a
 * register, idle lanes and all. */
static bool reads_a_variable(const struct access *access) {
    const struct launch *launch = access->wave->launch;
    return launch->checks && launch->strict && access->op->instruction.memory.space == SPACE_FLAT;
}

static void load_state(struct access *access, uint32_t offset, unsigned byte,
                       const struct taint *from, unsigned from_byte, lane_mask lanes) {
    lanes &= from->undefined[from_byte];
    if (!lanes || (!from->site && !reads_a_variable(access)))
        return;
    struct taint *to = &access_taints(access)[byte / DWORD_BYTES];
    to->undefined[byte % DWORD_BYTES] |= lanes;
    to->computed |= from->computed & lanes;
    to->site = from->site ? from->site : wave_site(access->wave, access->op);
    to->origin = from->site ? from->origin : ORIGIN_VARIABLE;
    to->allocation = from->allocation;
    to->frame_offset =
        from->site ? from->frame_offset : (int32_t)(offset + byte - wave_frame(access->wave));
}

static void store_state(const struct access *access, unsigned byte, struct taint *to,
                        unsigned to_byte, lane_mask lanes) {
    const struct taint *from = &access->taints[byte / DWORD_BYTES];
    lane_mask undefined = access->tainted ? from->undefined[byte % DWORD_BYTES] & lanes : 0;
    to->undefined[to_byte] = (to->undefined[to_byte] & ~lanes) | undefined;
    if (undefined) {
        to->computed = (to->computed & ~undefined) | (from->computed & undefined);
        to->site = from->site;
        to->origin = from->origin;
        to->allocation = from->allocation;
        to->frame_offset = from->frame_offset;
    }
}

static void move_byte(uint32_t *to, unsigned to_byte, const uint32_t *from, unsigned from_byte,
                      lane_mask lanes) {
    EACH_LANE_IN(lane, lanes)
        ((uint8_t *)&to[lane])[to_byte] = ((const uint8_t *)&from[lane])[from_byte];
}

static void move_strays(const struct access *access, uint32_t offset, lane_mask lanes) {
    struct strays *strays = &access->wave->strays;
    const struct instruction *instruction = &access->op->instruction;
    bool stores = access->touch == TOUCH_WRITE;
    uint32_t first = PLACE_SCRATCH + offset / DWORD_BYTES;
    if ((offset | access->bytes) % DWORD_BYTES == 0) {
        for (unsigned dword = 0; dword < access_dwords(access); dword++)
            if (stores)
                strays_copy(strays, first + dword, stray_place_of(&instruction->src[1], dword),
                            lanes);
            else
                strays_copy(strays, stray_place_of(&instruction->dst, dword), first + dword, lanes);
        return;
    }
    /* A pointer that is copied byte by byte cannot be followed. */
    for (uint32_t row = first; row <= PLACE_SCRATCH + (offset + access->bytes - 1) / DWORD_BYTES;
         row++)
        if (stores)
            strays_clear(strays, row, lanes);
        else if (strays_at(strays, row) & lanes)
            strays->incomplete = true;
}

/* For lanes that all use one offset. */
static void move(struct access *access, uint32_t offset, lane_mask lanes) {
    struct scratch *scratch = &access->wave->scratch;
    bool whole = (offset | access->bytes) % DWORD_BYTES == 0, stores = access->touch == TOUCH_WRITE;
    if (access->wave->strays.count)
        move_strays(access, offset, lanes);
    if (!stores && !whole)
        access_deny(access, lanes);
    for (unsigned byte = 0; byte < access->bytes; byte++) {
        unsigned part = (offset + byte) % DWORD_BYTES;
        uint32_t *row = scratch->rows[(offset + byte) / DWORD_BYTES];
        uint32_t *in_registers = (stores ? access->data : access->result)[byte / DWORD_BYTES];
        struct taint *taint = &scratch->taints[(offset + byte) / DWORD_BYTES];
        if (stores)
            store_state(access, byte, taint, part, lanes);
        else
            load_state(access, offset, byte, taint, part, lanes);
        if (whole && part == 0)
            copy_row(stores ? row : in_registers, stores ? in_registers : row, lanes);
        else if (!whole && stores)
            move_byte(row, part, in_registers, byte % DWORD_BYTES, lanes);
        else if (!whole)
            move_byte(in_registers, byte % DWORD_BYTES, row, part, lanes);
    }
}

__attribute__((cold)) static void refuse(struct access *access, uint32_t offset, lane_mask lanes) {
    enum { LARGEST_FRAME_ROWS = 1024 };
    struct wave *wave = access->wave;
    uint32_t stack_rows = wave->registers.sgpr[SGPR_STACK_POINTER] / LANES / DWORD_BYTES;
    bool overflow = wave->calls.count > 0 &&
                    stack_rows + LARGEST_FRAME_ROWS > wave->launch->scratch_rows &&
                    wave->launch->request.kernel->dynamic_stack;
    incident_note(
        wave, lanes,
        &(struct incident){.type = overflow ? INCIDENT_STACK_OVERFLOW : INCIDENT_BEYOND_STACK,
                           .site = wave_site(wave, access->op),
                           .touch = access->touch,
                           .offset = (int32_t)offset,
                           .bytes = access->bytes});
    if (overflow) {
        wave->launch->schedule.halt = HALT_LAUNCH;
        wave->history.halted = true;
    }
    access_deny(access, lanes);
}

/* For an array that each lane indexes in its own way. False, with nothing changed, if any value may
 * be undefined or a stray pointer. */
static bool try_lane_by_lane(struct access *access, lane_mask lanes) {
    struct wave *wave = access->wave;
    struct scratch *scratch = &wave->scratch;
    const unsigned dwords = access->bytes / DWORD_BYTES;
    uint32_t highest = 0, bits = access->bytes;
    EACH_LANE_IN(lane, lanes) {
        highest = GREATER(highest, access->low[lane]);
        bits |= access->low[lane];
    }
    if (!wave->launch->shortcuts || access->tainted || wave->strays.count ||
        access->touch == TOUCH_ATOMIC || bits % DWORD_BYTES ||
        !make_room(wave, highest, access->bytes))
        return false;
    bool may_be_undefined =
        access->touch != TOUCH_WRITE && (reads_a_variable(access) || wave->history.tainted);
    for (unsigned i = 0; may_be_undefined && i < dwords; i++)
        EACH_LANE_IN(lane, lanes)
            if (taint_any(&scratch->taints[access->low[lane] / DWORD_BYTES + i]) >> lane & 1)
                return false;
    for (unsigned i = 0; i < dwords; i++)
        EACH_LANE_IN(lane, lanes) {
            uint32_t row = access->low[lane] / DWORD_BYTES + i;
            if (access->touch != TOUCH_WRITE) {
                access->result[i][lane] = scratch->rows[row][lane];
                continue;
            }
            scratch->rows[row][lane] = access->data[i][lane];
            for (unsigned byte = 0; byte < DWORD_BYTES; byte++)
                scratch->taints[row].undefined[byte] &= ~((lane_mask)1 << lane);
        }
    return true;
}

void scratch_access(struct access *access, lane_mask lanes) {
    struct access_event event = access_event_of(access);
    event.scratch.offsets = access->low;
    if (!lanes_are_alike(access->low, lanes)) {
        wave_charge_access(access->wave, lanes);
        event.lanes = try_lane_by_lane(access, lanes) ? lanes : 0;
        lanes &= ~event.lanes;
    }
    while (lanes) {
        uint32_t offset = access->low[__builtin_ctzll(lanes)];
        lane_mask together = lanes & lanes_holding(access->low, offset);
        lanes &= ~together;
        /* The hardware has no atomics on scratch. */
        if (access->touch != TOUCH_ATOMIC && make_room(access->wave, offset, access->bytes)) {
            move(access, offset, together);
            event.lanes |= together;
        } else {
            refuse(access, offset, together);
            event.outside |= together;
        }
    }
    notify_access(SCRATCH_MEMORY, access->op, &event);
}
