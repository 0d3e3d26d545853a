/* Accesses to a block's shared memory. */
#include "simulator/device/access.h"

#include "simulator/check/barrier.h"
#include "simulator/check/written.h"

/* In place of `old`, unless the ledger still needs that. */
__attribute__((noinline)) static struct shape *new_shape(struct wave *wave, struct shape *old,
                                                         const uint32_t *offsets) {
    struct shared_memory *shared = &wave->block->shared;
    struct shape *shape =
        old->listed_in == shared->generation && shared->ledger.count
            ? (struct shape *)arena_words(&shared->arena, sizeof *shape / sizeof(uint64_t))
            : old;
    shape_work_out(shape, offsets);
    return shape;
}

ALWAYS_INLINE struct shape *shape_of(struct wave *wave, const struct step *step,
                                     const uint32_t *offsets) {
    struct shape *shape = &wave->shapes[step->instruction.src[0].index % REMEMBERED_SHAPES];
    return shape_has(shape, offsets) ? shape : new_shape(wave, shape, offsets);
}

/* The shape is kept from now on, in case the ledger lists this. */
ALWAYS_INLINE struct ledger_entry entry_for(struct wave *wave, struct step *step, struct site *site,
                                            struct placed at, uint32_t second_bias,
                                            enum touch touch) {
    at.shape->listed_in = wave->block->shared.generation;
    return (struct ledger_entry){
        wave, site, at.shape, at.lanes, {at.bias, second_bias}, step->instruction.memory.bytes,
        touch};
}

typedef uint32_t lane_group __attribute__((vector_size(SHAPE_GROUP * DWORD_BYTES), aligned(1)));

/* Whole dwords, for all lanes: the idle ones' offsets must be valid too. */
ALWAYS_INLINE void gather_rows(uint32_t (*restrict rows)[LANES], const uint8_t *restrict from,
                               const struct shape *restrict shape, unsigned bytes) {
    const uint32_t *offsets = shape->offsets;
    for (const uint8_t *end = from + bytes; from != end; from += DWORD_BYTES, rows++) {
        if (shape->grouping == GROUPS_IN_LINE) {
            for (unsigned first = 0; first < LANES; first += SHAPE_GROUP)
                *(lane_group *)(*rows + first) = *(const lane_group *)(from + offsets[first]);
        } else if (shape->grouping == GROUPS_ALIKE) {
            for (unsigned first = 0; first < LANES; first += SHAPE_GROUP)
                *(lane_group *)(*rows + first) = (lane_group){0} + dword_at(from + offsets[first]);
        } else {
            EACH_LANE(lane)
                (*rows)[lane] = dword_at(from + offsets[lane]);
        }
    }
}

__attribute__((noinline)) static void gather_some(uint32_t (*rows)[LANES], const uint8_t *from,
                                                  const struct shape *shape, unsigned bytes,
                                                  lane_mask lanes) {
    if (bytes == DWORD_BYTES && shape_is_dense(shape, DWORD_BYTES) &&
        shape->low % DWORD_BYTES == 0) {
        lanes_merge(*rows, (const uint32_t *)(from + shape->low), lanes);
        return;
    }
    alignas(64) uint32_t all[WIDEST_ACCESS / DWORD_BYTES][LANES];
    gather_rows(all, from, shape, bytes);
    for (unsigned dword = 0; dword < bytes / DWORD_BYTES; dword++)
        lanes_merge(rows[dword], all[dword], lanes);
}

ALWAYS_INLINE void gather(uint32_t (*rows)[LANES], const uint8_t *memory, struct placed at,
                          unsigned bytes) {
    if (at.lanes == ALL_LANES)
        gather_rows(rows, memory + at.bias, at.shape, bytes);
    else
        gather_some(rows, memory + at.bias, at.shape, bytes, at.lanes);
}

ALWAYS_INLINE bool is_inside(const struct wave *wave, struct placed at, unsigned bytes) {
    return (uint64_t)at.shape->high + at.bias + bytes <= wave->launch->shared_bytes;
}

ALWAYS_INLINE bool is_written(const struct wave *wave, struct placed at, unsigned bytes) {
    const struct written_map *written = wave->block->shared.written;
    if (written_is_whole(written) || !wave->launch->checks)
        return true;
    struct extent extent = shape_extent(at, bytes);
    return written_covers(written, extent.low, extent.end - extent.low);
}

ALWAYS_INLINE uint64_t flat_address(uint32_t offset) {
    return (uint64_t)APERTURE_SHARED << 32 | offset;
}

ALWAYS_INLINE void note_read(struct wave *wave, struct step *step, struct site *site,
                             struct placed at, uint32_t second_bias, enum touch touch) {
    wave->history.work += RUN_WORK;
    if (!wave->launch->checks)
        return;
    struct ledger *ledger = &wave->block->shared.ledger;
    struct ledger_entry *place = ledger_place_for_read(ledger);
    if (USUALLY(place)) {
        *place = entry_for(wave, step, site, at, second_bias, touch);
    } else {
        struct ledger_entry entry = entry_for(wave, step, site, at, second_bias, touch);
        ledger_note_read(ledger, &entry);
    }
    barrier_note_read(wave, site, at.lanes);
}

/* Whether the race checker is to see a store or atomic as it happens. */
ALWAYS_INLINE bool note_change(struct wave *wave, struct step *step, struct placed at,
                               const struct ledger_entry *entry) {
    struct shared_memory *shared = &wave->block->shared;
    wave->history.work += RUN_WORK;
    shared->was_stored_to = true;
    if (wave->launch->counts)
        counts_shared(wave, step, at.shape, at.lanes, entry->touch);
    return wave->launch->checks && !ledger_admit(&shared->ledger, entry);
}

__attribute__((noinline)) static bool may_read(const struct wave *wave,
                                               const struct instruction *instruction,
                                               struct shape *shape, lane_mask lanes) {
    const struct memory_access *memory = &instruction->memory;
    struct placed first = {shape, lanes, (uint32_t)instruction->offset},
                  second = {shape, lanes, (uint32_t)memory->offset2};
    return is_inside(wave, first, memory->bytes) && is_written(wave, first, memory->bytes) &&
           (!memory->paired ||
            (is_inside(wave, second, memory->bytes) && is_written(wave, second, memory->bytes)));
}

bool access_shared_load_quickly(struct wave *wave, struct step *step, lane_mask lanes) {
    const struct instruction *instruction = &step->instruction;
    const struct shared_memory *shared = &wave->block->shared;
    const unsigned bytes = instruction->memory.bytes;
    const bool paired = instruction->memory.paired;
    struct placed first = {shape_of(wave, step, wave->registers.vgpr[instruction->src[0].index]),
                           lanes, (uint32_t)instruction->offset},
                  second = {first.shape, lanes,
                            paired ? (uint32_t)instruction->memory.offset2 : first.bias};
    uint64_t end =
        (uint64_t)first.shape->high + (first.bias > second.bias ? first.bias : second.bias) + bytes;
    if (RARELY(end > wave->launch->shared_bytes || !written_is_whole(shared->written)) &&
        !may_read(wave, instruction, first.shape, lanes))
        return false;
    uint32_t(*rows)[LANES] = &wave->registers.vgpr[instruction->dst.index];
    gather(rows, shared->bytes, first, bytes);
    if (paired)
        gather(rows + bytes / DWORD_BYTES, shared->bytes, second, bytes);
    struct site *site = wave_site(wave, step);
    struct extent extent = shape_extent((struct placed){first.shape, lanes, 0}, bytes);
    wave_remember_read(wave, site, flat_address(extent.low + first.bias),
                       flat_address(extent.end + first.bias));
    if (paired)
        wave_remember_read(wave, site, flat_address(extent.low + second.bias),
                           flat_address(extent.end + second.bias));
    note_read(wave, step, site, first, second.bias, TOUCH_READ);
    for (unsigned part = 0; RARELY(wave->launch->counts) && part <= paired; part++)
        counts_shared(wave, step, first.shape, lanes, TOUCH_READ);
    return true;
}

__attribute__((noinline)) static void store_runs(const struct ledger_entry *entry,
                                                 uint32_t (*rows)[LANES], bool is_listed) {
    struct placed at = {entry->shape, entry->lanes, entry->biases[0]};
    struct race_access race = ledger_race_access(entry);
    race.shadow = is_listed ? NULL : race.shadow;
    for (struct runs runs = shape_runs(at, entry->bytes, TOUCH_WRITE); runs.left;) {
        struct run run = runs_next(&runs);
        uint32_t offset = at.shape->offsets[run.lane] + at.bias;
        entry->wave->history.work += RUN_WORK;
        region_write(&race, run, rows, offset);
        written_mark(entry->wave->block->shared.written, offset, run_bytes(run, entry->bytes));
    }
}

bool access_shared_store_quickly(struct wave *wave, struct step *step, lane_mask lanes) {
    const struct instruction *instruction = &step->instruction;
    struct shared_memory *shared = &wave->block->shared;
    struct placed at = {shape_of(wave, step, wave->registers.vgpr[instruction->src[0].index]),
                        lanes, (uint32_t)instruction->offset};
    if (!is_inside(wave, at, instruction->memory.bytes) || wave->history.next_store_is_atomic)
        return false;
    uint32_t(*rows)[LANES] = &wave->registers.vgpr[instruction->src[1].index];
    struct ledger_entry entry =
        entry_for(wave, step, wave_site(wave, step), at, at.bias, TOUCH_WRITE);
    bool is_listed = !note_change(wave, step, at, &entry);
    uint32_t low = at.shape->low + at.bias;
    bool is_row = is_listed && entry.bytes == DWORD_BYTES && shape_is_dense(at.shape, DWORD_BYTES);
    if (is_row && lanes == ALL_LANES) {
        lanes_copy(shared->bytes + low, (const uint8_t *)*rows, sizeof *rows);
        written_mark(shared->written, low, sizeof *rows);
    } else if (is_row && written_is_whole(shared->written) && low % DWORD_BYTES == 0) {
        lanes_merge((uint32_t *)(shared->bytes + low), *rows, lanes);
    } else {
        store_runs(&entry, rows, is_listed);
    }
    wave_remember_store(wave);
    return true;
}

/* The hardware reads zeros and drops writes outside the block's memory. Returns the lanes inside
 * it, with a shape in which the others stand at a valid offset. */
__attribute__((noinline)) static struct placed keep_inside(struct access *access,
                                                           struct placed at) {
    struct wave *wave = access->wave;
    uint32_t outside[LANES], offsets[LANES], size = wave->launch->shared_bytes;
    EACH_LANE(lane)
        outside[lane] =
            -(uint32_t)(size < access->bytes || access->low[lane] > size - access->bytes);
    lane_mask strays = at.lanes & lanes_to_mask(outside);
    if (strays) {
        incident_note(wave, strays,
                      &(struct incident){.type = INCIDENT_BEYOND_SHARED,
                                         .site = wave_site(wave, access->step),
                                         .doubtful = access->touch < TOUCH_ATOMIC &&
                                                     shape_may_be_invented(at.shape, access->step,
                                                                           wave->launch->strict),
                                         .touch = access->touch,
                                         .offset = (int32_t)access->low[__builtin_ctzll(strays)],
                                         .bytes = access->bytes});
        access_deny(access, strays);
    }
    at.lanes &= ~strays;
    if (at.lanes) {
        uint32_t valid = access->low[__builtin_ctzll(at.lanes)];
        EACH_LANE(lane)
            offsets[lane] = valid;
        lanes_merge(offsets, access->low, at.lanes);
        at.shape = new_shape(wave, &wave->shapes[0], offsets);
    }
    return at;
}

static void load(struct access *access, const struct region *region, struct placed at) {
    const uint8_t *memory = region->race.memory;
    if (access->bytes >= DWORD_BYTES)
        gather(access->result, memory, at, access->bytes);
    else
        EACH_LANE_IN(lane, at.lanes)
            access->result[0][lane] = part_at(memory + access->low[lane], access->bytes);
    if (access->wave->launch->counts)
        counts_shared(access->wave, access->step, at.shape, at.lanes, access->touch);
    note_read(access->wave, access->step, region->race.site, at, at.bias, access->touch);
    if (!is_written(access->wave, at, access->bytes))
        EACH_LANE_IN(lane, at.lanes)
            region_check_written(region, access, (lane_mask)1 << lane, access->low[lane]);
}

void access_shared(struct access *access, lane_mask lanes) {
    struct wave *wave = access->wave;
    struct step *step = access->step;
    struct placed at = {shape_of(wave, step, access->low), lanes, 0};
    if (!is_inside(wave, at, access->bytes))
        at = keep_inside(access, at);
    if (!at.lanes)
        return;
    struct ledger_entry entry =
        entry_for(wave, step, wave_site(wave, step), at, at.bias, access->touch);
    struct region region = {ledger_race_access(&entry), wave->block->shared.written};
    if (access->touch < TOUCH_ATOMIC) {
        load(access, &region, at);
    } else {
        if (!note_change(wave, step, at, &entry))
            region.race.shadow = NULL;
        for (struct runs runs = shape_runs(at, access->bytes, access->touch); runs.left;) {
            struct run run = runs_next(&runs);
            region_access(&region, access, run, access->low[run.lane]);
        }
    }
    struct extent extent = shape_extent(at, access->bytes);
    access_remember(access, flat_address(extent.low), flat_address(extent.end));
}
