/* Accesses to a block's shared memory. The plan of such an access is the pattern of its addresses.
 * The quick way and the full way both end in finish(). */
#include "simulator/device/access.h"

#include "simulator/device/atomic.h"
#include "simulator/device/region.h"
#include "simulator/device/written.h"

/* In place of `old`, unless an observer is keeping that. */
__attribute__((noinline)) static struct pattern *new_pattern(struct wave *wave, struct pattern *old,
                                                             const uint32_t *offsets) {
    struct shared_memory *shared = &wave->block->shared;
    struct pattern *pattern = old->kept_in == shared->keeping
                                  ? (struct pattern *)arena_words(
                                        &shared->spare_patterns, sizeof *pattern / sizeof(uint64_t))
                                  : old;
    pattern_work_out(pattern, offsets);
    return pattern;
}

ALWAYS_INLINE struct pattern *pattern_in(struct wave *wave, unsigned slot,
                                         const uint32_t *offsets) {
    struct pattern *pattern = &wave->patterns[slot % REMEMBERED_PATTERNS];
    return pattern_has(pattern, offsets) ? pattern : new_pattern(wave, pattern, offsets);
}

/* The idle lanes go on along the line of the active ones, if there is one that stays inside. */
static void fill_idle_lanes(uint32_t *restrict to, const uint32_t *restrict offsets,
                            lane_mask lanes, unsigned bytes, uint32_t room) {
    unsigned first = (unsigned)__builtin_ctzll(lanes);
    uint32_t step = first + 1 < LANES && lanes >> (first + 1) & 1
                        ? offsets[first + 1] - offsets[first]
                        : bytes,
             start = offsets[first] - first * step, strays[LANES];
    EACH_LANE(lane) {
        to[lane] = start + lane * step;
        strays[lane] = -(uint32_t)(to[lane] != offsets[lane]);
    }
    if (lanes & lanes_to_mask(strays) || start + (uint64_t)step * (LANES - 1) + bytes > room)
        lanes_fill_idle(to, offsets, lanes);
}

/* Unoptimised code adds its constants to the addresses, and leaves anything in the idle lanes. With
 * both taken out, it too has only a few patterns. */
__attribute__((noinline)) static struct pattern *plain_pattern(struct wave *wave,
                                                               const uint32_t *offsets,
                                                               lane_mask lanes, unsigned bytes,
                                                               uint32_t *bias) {
    alignas(64) uint32_t plain[LANES];
    EACH_LANE(lane)
        plain[lane] = offsets[lane] + *bias;
    if (lanes != ALL_LANES) {
        alignas(64) uint32_t given[LANES];
        memcpy(given, plain, sizeof given);
        fill_idle_lanes(plain, given, lanes, bytes, wave->launch->shared_bytes);
    }
    uint32_t low = UINT32_MAX;
    EACH_LANE(lane)
        low = LESSER(low, plain[lane]);
    *bias = low -= low % DWORD_BYTES;
    EACH_LANE(lane)
        plain[lane] -= low;
    const uint32_t golden = 0x9e3779b1;
    return pattern_in(wave, (plain[1] + 3 * plain[LANES / 2] + 7 * plain[LANES - 1]) * golden >> 24,
                      plain);
}

/* Optimised code works out addresses for idle lanes too, and those may lie anywhere. */
__attribute__((noinline)) static struct pattern *pattern_inside(struct wave *wave, unsigned slot,
                                                                const uint32_t *offsets,
                                                                lane_mask lanes, unsigned bytes,
                                                                uint32_t bias) {
    const uint32_t room = wave->launch->shared_bytes, fitting = room < bytes ? 0 : room - bytes + 1;
    uint32_t is_outside[LANES];
    EACH_LANE(lane)
        is_outside[lane] = -(uint32_t)(offsets[lane] + bias >= fitting);
    /* A stray lane is judged by all the addresses: see pattern_may_be_invented(). */
    const lane_mask outside = lanes_to_mask(is_outside);
    if (!outside || outside & lanes)
        return pattern_in(wave, slot, offsets);
    alignas(64) uint32_t filled[LANES];
    lanes_fill_idle(filled, offsets, lanes);
    return pattern_in(wave, slot, filled);
}

ALWAYS_INLINE struct placed_pattern place_pattern(struct wave *wave, const struct decoded_op *op,
                                                  const uint32_t *offsets, lane_mask lanes,
                                                  unsigned bytes, uint32_t bias) {
    const struct instruction *instruction = &op->instruction;
    const unsigned slot = instruction->src[0].index;
    if (instruction->memory.paired || (!wave->launch->strict && lanes == ALL_LANES))
        return (struct placed_pattern){pattern_in(wave, slot, offsets), lanes, bias};
    uint32_t moved = bias;
    struct pattern *pattern = wave->launch->strict
                                  ? plain_pattern(wave, offsets, lanes, bytes, &moved)
                                  : pattern_inside(wave, slot, offsets, lanes, bytes, bias);
    return (struct placed_pattern){pattern, lanes, moved};
}

typedef uint32_t lane_group __attribute__((vector_size(PATTERN_GROUP * DWORD_BYTES), aligned(1)));

/* Whole dwords, for all lanes: the idle ones' offsets must be valid too. */
ALWAYS_INLINE void gather_rows(uint32_t (*restrict rows)[LANES], const uint8_t *restrict from,
                               const struct pattern *restrict pattern, unsigned bytes) {
    const uint32_t *offsets = pattern->offsets;
    for (const uint8_t *end = from + bytes; from != end; from += DWORD_BYTES, rows++) {
        if (pattern->grouping == GROUPS_IN_LINE) {
            for (unsigned first = 0; first < LANES; first += PATTERN_GROUP)
                *(lane_group *)(*rows + first) = *(const lane_group *)(from + offsets[first]);
        } else if (pattern->grouping == GROUPS_ALIKE) {
            for (unsigned first = 0; first < LANES; first += PATTERN_GROUP)
                *(lane_group *)(*rows + first) = (lane_group){0} + dword_at(from + offsets[first]);
        } else {
            EACH_LANE(lane)
                (*rows)[lane] = dword_at(from + offsets[lane]);
        }
    }
}

__attribute__((noinline)) static void gather_some(uint32_t (*rows)[LANES], const uint8_t *from,
                                                  const struct pattern *pattern, unsigned bytes,
                                                  lane_mask lanes) {
    if (bytes == DWORD_BYTES && pattern_is_dense(pattern, DWORD_BYTES) &&
        pattern->low % DWORD_BYTES == 0) {
        lanes_merge(*rows, (const uint32_t *)(from + pattern->low), lanes);
        return;
    }
    alignas(64) uint32_t all[WIDEST_ACCESS / DWORD_BYTES][LANES];
    gather_rows(all, from, pattern, bytes);
    for (unsigned dword = 0; dword < bytes / DWORD_BYTES; dword++)
        lanes_merge(rows[dword], all[dword], lanes);
}

ALWAYS_INLINE void gather(uint32_t (*rows)[LANES], const uint8_t *memory, struct placed_pattern at,
                          unsigned bytes) {
    if (at.lanes == ALL_LANES)
        gather_rows(rows, memory + at.bias, at.pattern, bytes);
    else
        gather_some(rows, memory + at.bias, at.pattern, bytes, at.lanes);
}

ALWAYS_INLINE bool is_inside(const struct wave *wave, struct placed_pattern at, unsigned bytes) {
    return (uint64_t)at.pattern->high + at.bias + bytes <= wave->launch->shared_bytes;
}

/* A tile may have columns or corners that nothing writes or reads. */
__attribute__((noinline)) static bool lanes_are_written(const struct written_map *written,
                                                        const uint32_t *offsets, uint32_t bias,
                                                        lane_mask lanes, unsigned bytes) {
    uint32_t gaps = 0;
    EACH_LANE_IN(lane, lanes)
        gaps |= written_gaps(written, offsets[lane] + bias, bytes);
    return !gaps;
}

ALWAYS_INLINE bool is_written(const struct wave *wave, struct placed_pattern at, unsigned bytes) {
    const struct written_map *written = wave->block->shared.written;
    if (written_is_whole(written) || !wave->launch->checks)
        return true;
    struct extent extent = pattern_extent(at, bytes);
    return written_covers(written, extent.low, extent.end - extent.low) ||
           lanes_are_written(written, at.pattern->offsets, at.bias, at.lanes, bytes);
}

/* The data has moved. Completes the event, which comes with its wavefront, touch and values. */
ALWAYS_INLINE void finish(struct decoded_op *op, struct access_event *event,
                          struct placed_pattern at, uint32_t second_bias) {
    struct wave *wave = event->wave;
    if (event->touch >= TOUCH_ATOMIC)
        wave->block->shared.was_stored_to = true;
    if (at.lanes) {
        bool is_simple = event->touch < TOUCH_ATOMIC && at.pattern->grouping != GROUPS_SCATTERED;
        wave_charge_runs(wave, event->shared.parts * (is_simple ? 1 : runs_charged_for(at.lanes)));
        wave->history.effects += event->touch == TOUCH_READ || event->touch == TOUCH_WRITE;
    }
    event->lanes = at.lanes;
    event->overwrote = event->touch == TOUCH_WRITE ? at.lanes : 0;
    event->shared.pattern = at.pattern;
    /* Observers load both at once, and a CPU is slow to do that after two stores. */
    uint64_t biases = (uint64_t)second_bias << 32 | at.bias;
    __asm__("" : "+r"(biases));
    memcpy(event->shared.biases, &biases, sizeof biases);
    notify_access(SHARED_MEMORY, op, event);
}

static struct region region_of(const struct wave *wave) {
    return (struct region){wave->block->shared.bytes, wave->block->shared.written, NULL};
}

/* A store or an atomic. `previous` gets what each lane overwrites. `full` is NULL on the quick way.
 */
ALWAYS_INLINE void change_runs(struct wave *wave, struct placed_pattern at, enum touch touch,
                               unsigned bytes, uint32_t (*rows)[LANES], uint8_t *previous,
                               struct access *full) {
    struct region region = region_of(wave);
    for (struct runs runs = pattern_runs(at, bytes, touch); runs.left;) {
        struct run run = runs_next(&runs);
        uint32_t offset = at.pattern->offsets[run.lane] + at.bias;
        if (touch == TOUCH_WRITE)
            run_copy(run, bytes, previous + run.lane * bytes, region.bytes + offset);
        if (full) {
            region_access(&region, full, run, offset);
        } else {
            run_write(run, bytes, rows, region.bytes + offset);
            written_mark(region.written, offset, run_bytes(run, bytes));
        }
    }
}

/* The quick way */

__attribute__((noinline)) static bool may_read(const struct wave *wave, struct pattern *pattern,
                                               lane_mask lanes, unsigned bytes, uint32_t bias) {
    struct placed_pattern at = {pattern, lanes, bias};
    return is_inside(wave, at, bytes) && is_written(wave, at, bytes);
}

bool shared_memory_try_quick_load(struct wave *wave, struct decoded_op *op, lane_mask lanes,
                                  const struct quick_access *given) {
    const struct instruction *instruction = &op->instruction;
    const struct shared_memory *shared = &wave->block->shared;
    const unsigned bytes = instruction->memory.bytes;
    const bool paired = instruction->memory.paired;
    struct placed_pattern first = place_pattern(wave, op, given->low, lanes, bytes,
                                                (uint32_t)given->base),
                          second = {first.pattern, lanes,
                                    paired ? (uint32_t)instruction->memory.offset2 : first.bias};
    uint64_t end = (uint64_t)first.pattern->high + GREATER(first.bias, second.bias) + bytes;
    if (RARELY(end > wave->launch->shared_bytes || !written_is_whole(shared->written)) &&
        !(may_read(wave, first.pattern, lanes, bytes, first.bias) &&
          (!paired || may_read(wave, first.pattern, lanes, bytes, second.bias))))
        return false;
    uint32_t(*rows)[LANES] = given->rows;
    gather(rows, shared->bytes, first, bytes);
    if (paired)
        gather(rows + bytes / DWORD_BYTES, shared->bytes, second, bytes);
    struct access_event event = {
        .wave = wave,
        .touch = TOUCH_READ,
        .bytes = (uint8_t)bytes,
        .values = rows,
        .shared = {.offsets = first.pattern->offsets, .parts = 1 + paired}};
    finish(op, &event, first, second.bias);
    return true;
}

__attribute__((noinline)) static void store_runs(struct wave *wave, struct placed_pattern at,
                                                 unsigned bytes, uint32_t (*rows)[LANES],
                                                 uint8_t *previous) {
    enum { LANES_FOR_A_RUN = 4 };
    struct shared_memory *shared = &wave->block->shared;
    if (bytes != DWORD_BYTES || (at.pattern->bits | at.bias) % DWORD_BYTES ||
        __builtin_popcountll(at.lanes & ~pattern_continuing(at.pattern, bytes)) * LANES_FOR_A_RUN <
            __builtin_popcountll(at.lanes)) {
        change_runs(wave, at, TOUCH_WRITE, bytes, rows, previous, NULL);
        return;
    }
    EACH_LANE_IN(lane, at.lanes) {
        uint8_t *cell = shared->bytes + at.pattern->offsets[lane] + at.bias;
        memcpy(previous + lane * DWORD_BYTES, cell, DWORD_BYTES);
        memcpy(cell, &rows[0][lane], DWORD_BYTES);
    }
    EACH_LANE_IN(lane, written_is_whole(shared->written) ? 0 : at.lanes) {
        const uint32_t offset = at.pattern->offsets[lane] + at.bias;
        written_mark_word(shared->written, offset / WRITTEN_WORD_BITS,
                          (uint64_t)ALL_BYTES << offset % WRITTEN_WORD_BITS);
    }
}

bool shared_memory_try_quick_store(struct wave *wave, struct decoded_op *op, lane_mask lanes,
                                   const struct quick_access *given) {
    const struct instruction *instruction = &op->instruction;
    struct shared_memory *shared = &wave->block->shared;
    const unsigned bytes = instruction->memory.bytes;
    struct placed_pattern at =
        place_pattern(wave, op, given->low, lanes, bytes, (uint32_t)given->base);
    if (!is_inside(wave, at, bytes) || wave->history.next_store_is_atomic)
        return false;
    uint32_t(*rows)[LANES] = given->rows;
    uint8_t previous[LANES * WIDEST_ACCESS];
    uint32_t low = at.pattern->low + at.bias;
    bool is_row = bytes == DWORD_BYTES && pattern_is_dense(at.pattern, DWORD_BYTES);
    if (is_row && lanes == ALL_LANES) {
        lanes_copy(previous, shared->bytes + low, sizeof *rows);
        lanes_copy(shared->bytes + low, (const uint8_t *)*rows, sizeof *rows);
        written_mark(shared->written, low, sizeof *rows);
    } else if (is_row && written_is_whole(shared->written) && low % DWORD_BYTES == 0) {
        lanes_copy(previous, shared->bytes + low, sizeof *rows);
        lanes_merge((uint32_t *)(shared->bytes + low), *rows, lanes);
    } else {
        store_runs(wave, at, bytes, rows, previous);
    }
    struct access_event event = {.wave = wave,
                                 .touch = TOUCH_WRITE,
                                 .bytes = (uint8_t)bytes,
                                 .values = rows,
                                 .previous = previous,
                                 .shared = {.offsets = at.pattern->offsets, .parts = 1}};
    finish(op, &event, at, at.bias);
    return true;
}

/* The full way */

/* The hardware reads zeros and drops writes outside the block's memory. Returns the lanes inside
 * it, with a pattern in which the others stand at a valid offset. */
__attribute__((noinline)) static struct placed_pattern keep_inside(struct access *access,
                                                                   struct placed_pattern at) {
    struct wave *wave = access->wave;
    uint32_t outside[LANES], offsets[LANES], size = wave->launch->shared_bytes;
    EACH_LANE(lane)
        outside[lane] =
            -(uint32_t)(size < access->bytes || access->low[lane] > size - access->bytes);
    lane_mask strays = at.lanes & lanes_to_mask(outside);
    if (strays) {
        incident_note(wave, strays,
                      &(struct incident){.type = INCIDENT_BEYOND_SHARED,
                                         .site = wave_site(wave, access->op),
                                         .doubtful = access->touch < TOUCH_ATOMIC &&
                                                     pattern_may_be_invented(at.pattern, access->op,
                                                                             wave->launch->strict),
                                         .touch = access->touch,
                                         .offset = (int32_t)access->low[__builtin_ctzll(strays)],
                                         .bytes = access->bytes});
        access_deny(access, strays);
    }
    at.lanes &= ~strays;
    at.bias = 0;
    if (at.lanes) {
        uint32_t valid = access->low[__builtin_ctzll(at.lanes)];
        EACH_LANE(lane)
            offsets[lane] = valid;
        lanes_merge(offsets, access->low, at.lanes);
        at.pattern = new_pattern(wave, &wave->patterns[0], offsets);
    }
    return at;
}

static void load(struct access *access, struct placed_pattern at) {
    struct region region = region_of(access->wave);
    if (access->bytes >= DWORD_BYTES)
        gather(access->result, region.bytes, at, access->bytes);
    else
        EACH_LANE_IN(lane, at.lanes)
            access->result[0][lane] = part_at(region.bytes + access->low[lane], access->bytes);
    if (!is_written(access->wave, at, access->bytes))
        EACH_LANE_IN(lane, at.lanes)
            region_check_written(&region, access, (lane_mask)1 << lane, access->low[lane]);
}

static bool try_atomic(struct access *access, struct placed_pattern at) {
    struct wave *wave = access->wave;
    if (access->op->instruction.action != ACTION_ATOMIC || access->bytes < DWORD_BYTES ||
        !wave->launch->shortcuts || !at.lanes || !wave->launch->checks ||
        !is_written(wave, at, access->bytes))
        return false;
    struct atomic_row row = {.operation = access->operation,
                             .size = access->bytes,
                             .bytes = wave->block->shared.bytes + at.bias,
                             .offsets = at.pattern->offsets,
                             .lanes = at.lanes,
                             .data = access->data,
                             .data2 = access->data2,
                             .result = access->result};
    atomic_update_row(&row);
    access->updated |= row.updated;
    wave->history.effects += row.changes;
    return true;
}

void shared_memory_access(struct access *access, lane_mask lanes) {
    struct wave *wave = access->wave;
    struct placed_pattern at =
        place_pattern(wave, access->op, access->low, lanes, access->bytes, 0);
    bool is_whole = is_inside(wave, at, access->bytes);
    if (!is_whole)
        at = keep_inside(access, at);
    assert(!at.lanes || is_inside(wave, at, access->bytes));
    uint8_t previous[LANES * WIDEST_ACCESS];
    if (access->touch < TOUCH_ATOMIC && at.lanes)
        load(access, at);
    else if (!try_atomic(access, at))
        change_runs(wave, at, access->touch, access->bytes, access->data, previous, access);
    struct access_event event = access_event_of(access);
    event.outside = lanes & ~at.lanes;
    event.previous = previous;
    event.updated = access->updated & at.lanes;
    event.shared.offsets = is_whole ? at.pattern->offsets : access->low;
    event.shared.parts = 1;
    finish(access->op, &event, at, at.bias);
    if (at.lanes && access->touch != TOUCH_READ)
        access_note_polling(access, (uint64_t)APERTURE_SHARED << 32 |
                                        pattern_extent(at, access->bytes).low);
}
