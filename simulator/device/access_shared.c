/* Accesses to a block's shared memory. */
#include "simulator/device/access.h"

#include "simulator/check/barrier.h"
#include "simulator/check/written.h"

enum { MOST_DEFERRED = 2048 };

/* Lanes at the offsets of a shape, plus a constant. */
struct placed {
    struct shape *shape;
    uint32_t bias;
    lane_mask lanes;
};

static inline lane_mask lanes_apart_by(const uint32_t offsets[LANES], uint32_t distance) {
    uint32_t gaps[LANES];
    lanes_shift_up(gaps, offsets);
    EACH_LANE(lane)
        gaps[lane] = offsets[lane] - gaps[lane];
    return lanes_holding(gaps, distance) & ~(lane_mask)1;
}

__attribute__((noinline)) static struct shape *
work_out(struct shared_memory *shared, struct shape *shape, const uint32_t *restrict offsets) {
    if (shape->listed_in == shared->generation && shared->deferred.count)
        shape = (struct shape *)arena_words(&shared->arena, sizeof *shape / sizeof(uint64_t));
    memcpy(shape->offsets, offsets, sizeof shape->offsets);
    uint32_t before[LANES];
    lanes_shift_up(before, offsets);
    uint32_t low = UINT32_MAX, high = 0, bits = 0, falls = 0;
    EACH_LANE(lane) {
        low = offsets[lane] < low ? offsets[lane] : low;
        high = offsets[lane] > high ? offsets[lane] : high;
        bits |= offsets[lane];
        falls |= offsets[lane] < before[lane];
    }
    shape->low = low;
    shape->high = high;
    shape->bits = bits;
    shape->rising = !falls;
    shape->repeating = lanes_apart_by(offsets, 0);
    shape->known = 0;
    shape->is_valid = true;
    return shape;
}

static inline struct shape *shape_of(struct wave *wave, unsigned key, const uint32_t *offsets) {
    struct shape *shape = &wave->shapes[key % REMEMBERED_SHAPES];
    uint32_t differences = 0;
    EACH_LANE(lane)
        differences |= offsets[lane] ^ shape->offsets[lane];
    return !differences && shape->is_valid ? shape : work_out(&wave->block->shared, shape, offsets);
}

static inline lane_mask continuing(struct shape *shape, unsigned bytes) {
    unsigned size = (unsigned)__builtin_ctz(bytes);
    if (!(shape->known >> size & 1)) {
        shape->continuing[size] = lanes_apart_by(shape->offsets, bytes);
        shape->known |= (uint8_t)(1u << size);
    }
    return shape->continuing[size];
}

static inline struct runs runs_of(struct placed at, unsigned bytes, enum touch touch) {
    lane_mask pairs = at.lanes & at.lanes << 1;
    bool aligned = ((at.shape->bits | at.bias | bytes) & (bytes - 1)) == 0;
    return (struct runs){at.lanes, aligned ? continuing(at.shape, bytes) & pairs : 0,
                         touch < TOUCH_ATOMIC ? at.shape->repeating & pairs : 0};
}

static inline struct race_access race_access_of(struct wave *wave, struct site *site,
                                                unsigned bytes, enum touch touch, bool doubtful) {
    struct shared_memory *shared = &wave->block->shared;
    return (struct race_access){.wave = wave,
                                .site = site,
                                .shadow = wave->launch->checks ? shared->shadow : NULL,
                                .memory = shared->bytes,
                                .arena = &shared->arena,
                                .generation = shared->generation,
                                .bytes = bytes,
                                .touch = touch,
                                .doubtful = doubtful};
}

static void note_read(const struct deferred_read *read) {
    struct race_access race =
        race_access_of(read->wave, read->site, read->bytes, read->touch, read->doubtful);
    for (struct runs runs = runs_of((struct placed){read->shape, read->bias, read->lanes},
                                    read->bytes, read->touch);
         runs.left;) {
        struct run run = runs_next(&runs);
        region_note_read(&race, run, read->shape->offsets[run.lane] + read->bias);
        read->wave->history.work += RUN_WORK;
    }
}

void access_shared_catch_up(struct block *block) {
    struct shared_memory *shared = &block->shared;
    shared->is_tracking = true;
    for (size_t i = 0; i < shared->deferred.count; i++)
        note_read(&shared->deferred.items[i]);
    shared->deferred.count = 0;
}

/* The optimiser widens guarded reads, and hoists those from a fixed address out of their guards. */
static inline bool may_be_invented(const struct wave *wave, const struct step *step,
                                   const struct shape *shape) {
    const struct memory_access *memory = &step->instruction.memory;
    return !wave->launch->strict &&
           (memory->bytes > sizeof(double) || memory->paired || shape->low == shape->high);
}

/* Between two barriers with no write there can be no race, so reads are only listed until one
 * comes. */
static inline void check_read(struct wave *wave, struct step *step, struct site *site,
                              struct placed at, enum touch touch) {
    struct shared_memory *shared = &wave->block->shared;
    struct deferred_read read = {wave,     site,
                                 at.shape, at.lanes,
                                 at.bias,  step->instruction.memory.bytes,
                                 touch,    may_be_invented(wave, step, at.shape)};
    barrier_note_read(wave, site, at.lanes);
    if (shared->is_tracking) {
        note_read(&read);
        return;
    }
    at.shape->listed_in = shared->generation;
    LIST_ADD(shared->deferred, read);
    if (shared->deferred.count == MOST_DEFERRED)
        access_shared_catch_up(wave->block);
}

/* Eight lanes mostly read one cell, or eight in a line. */
static inline void gather_dwords(uint32_t *restrict row, const uint8_t *restrict bytes,
                                 const uint32_t *restrict offsets, lane_mask in_line,
                                 lane_mask alike) {
    enum { GROUP = 8, WHOLE_GROUP = 0xfe };
    typedef uint32_t group __attribute__((vector_size(GROUP * DWORD_BYTES), aligned(1)));
    const lane_mask all_groups = ALL_LANES / UINT8_MAX * WHOLE_GROUP;
    if ((in_line & all_groups) == all_groups) {
        for (unsigned first = 0; first < LANES; first += GROUP)
            *(group *)(row + first) = *(const group *)(bytes + offsets[first]);
    } else if ((alike & all_groups) == all_groups) {
        for (unsigned first = 0; first < LANES; first += GROUP)
            *(group *)(row + first) = (group){0} + dword_at(bytes + offsets[first]);
    } else {
        EACH_LANE(lane)
            row[lane] = dword_at(bytes + offsets[lane]);
    }
}

/* Every lane's offset must be valid, the idle ones' too. */
static inline void gather(uint32_t (*result)[LANES], const uint8_t *memory, struct placed at,
                          unsigned bytes) {
    const uint32_t *offsets = at.shape->offsets;
    memory += at.bias;
    if (bytes < DWORD_BYTES) {
        EACH_LANE_IN(lane, at.lanes)
            result[0][lane] = part_at(memory + offsets[lane], bytes);
        return;
    }
    lane_mask in_line = continuing(at.shape, DWORD_BYTES);
    for (unsigned dword = 0; dword < bytes / DWORD_BYTES; dword++) {
        uint32_t row[LANES];
        gather_dwords(at.lanes == ALL_LANES ? result[dword] : row, memory + dword * DWORD_BYTES,
                      offsets, in_line, at.shape->repeating);
        if (at.lanes != ALL_LANES)
            lanes_merge(result[dword], row, at.lanes);
    }
}

/* Bytes that hold all that the active lanes touch. */
struct extent {
    uint32_t low, end;
};

static inline struct extent extent_of(struct placed at, unsigned bytes) {
    const struct shape *shape = at.shape;
    uint32_t low = shape->rising ? shape->offsets[__builtin_ctzll(at.lanes)] : shape->low;
    uint32_t high =
        shape->rising ? shape->offsets[LANES - 1 - __builtin_clzll(at.lanes)] : shape->high;
    return (struct extent){low + at.bias, high + at.bias + bytes};
}

static inline bool is_inside(const struct wave *wave, struct placed at, unsigned bytes) {
    return (uint64_t)at.shape->high + at.bias + bytes <= wave->launch->shared_bytes;
}

static inline bool is_written(const struct wave *wave, struct extent extent) {
    return !wave->launch->checks ||
           written_covers(wave->block->shared.written, extent.low, extent.end - extent.low);
}

static inline uint64_t flat_address(uint32_t offset) {
    return (uint64_t)APERTURE_SHARED << 32 | offset;
}

static inline void load_quickly(struct wave *wave, struct step *step, struct site *site,
                                struct placed at, unsigned first_result) {
    gather(&wave->registers.vgpr[first_result], wave->block->shared.bytes, at,
           step->instruction.memory.bytes);
    wave->history.work += RUN_WORK;
    if (wave->launch->checks)
        check_read(wave, step, site, at, TOUCH_READ);
}

bool access_shared_quickly(struct wave *wave, struct step *step, lane_mask lanes) {
    const struct instruction *instruction = &step->instruction;
    const struct memory_access *memory = &instruction->memory;
    unsigned bytes = memory->bytes, key = instruction->src[0].index;
    if (instruction->action != ACTION_LOAD || bytes < DWORD_BYTES || wave->history.tainted ||
        wave->launch->counts)
        return false;
    struct shape *shape = shape_of(wave, key, wave->registers.vgpr[key]);
    struct placed first = {shape, (uint32_t)instruction->offset, lanes},
                  second = {shape, (uint32_t)memory->offset2, lanes};
    struct extent extent = extent_of(first, bytes);
    if (!is_inside(wave, first, bytes) || !is_written(wave, extent) ||
        (memory->paired &&
         (!is_inside(wave, second, bytes) || !is_written(wave, extent_of(second, bytes)))))
        return false;
    struct site *site = wave_site(wave, step);
    load_quickly(wave, step, site, first, instruction->dst.index);
    if (memory->paired)
        load_quickly(wave, step, site, second, instruction->dst.index + bytes / DWORD_BYTES);
    wave_remember_read(wave, site, flat_address(extent.low), flat_address(extent.end));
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
                                                     may_be_invented(wave, access->step, at.shape),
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
        at.shape = work_out(&wave->block->shared, &wave->shapes[0], offsets);
    }
    return at;
}

void access_shared(struct access *access, lane_mask lanes) {
    struct wave *wave = access->wave;
    struct shared_memory *shared = &wave->block->shared;
    struct placed at = {shape_of(wave, access->step->instruction.src[0].index, access->low), 0,
                        lanes};
    if (!is_inside(wave, at, access->bytes))
        at = keep_inside(access, at);
    if (!at.lanes)
        return;
    struct region region = {
        race_access_of(wave, wave_site(wave, access->step), access->bytes, access->touch, false),
        shared->written};
    struct extent extent = extent_of(at, access->bytes);
    if (wave->launch->counts)
        counts_shared(access, at.lanes);
    wave->history.work += RUN_WORK;
    if (access->touch < TOUCH_ATOMIC) {
        gather(access->result, shared->bytes, at, access->bytes);
        if (wave->launch->checks)
            check_read(wave, access->step, region.race.site, at, access->touch);
        if (!is_written(wave, extent))
            EACH_LANE_IN(lane, at.lanes)
                region_check_written(&region, access, (lane_mask)1 << lane, access->low[lane]);
    } else {
        if (!shared->is_tracking)
            access_shared_catch_up(wave->block);
        for (struct runs runs = runs_of(at, access->bytes, access->touch); runs.left;) {
            struct run run = runs_next(&runs);
            region_access(&region, access, run, access->low[run.lane]);
        }
    }
    access_remember(access, flat_address(extent.low), flat_address(extent.end));
}
