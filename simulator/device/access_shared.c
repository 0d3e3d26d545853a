/* Accesses to a block's shared memory. */
#include "simulator/device/access.h"

#include "simulator/check/barrier.h"
#include "simulator/check/written.h"

enum { MOST_DEFERRED = 2048 };

static struct race_access race_access_of(struct wave *wave, struct site *site, unsigned bytes,
                                         enum touch touch, bool doubtful) {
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

static void note_reads(const struct race_access *race, const uint32_t *offsets, lane_mask lanes) {
    for (struct runs runs = runs_find(offsets, NULL, lanes, race->bytes, race->touch); runs.left;) {
        struct run run = runs_next(&runs);
        region_note_read(race, run, offsets[run.lane]);
        race->wave->history.work += RUN_WORK;
    }
}

void access_shared_catch_up(struct block *block) {
    struct shared_memory *shared = &block->shared;
    shared->is_tracking = true;
    for (size_t i = 0; i < shared->deferred.count; i++) {
        const struct deferred_read *read = &shared->deferred.items[i];
        uint32_t offsets[LANES];
        EACH_LANE(lane)
            offsets[lane] = read->offsets[lane];
        struct race_access race =
            race_access_of(read->wave, read->site, read->bytes, read->touch, read->doubtful);
        note_reads(&race, offsets, read->lanes);
    }
    shared->deferred.count = 0;
}

/* Between two barriers with no write there can be no race, so reads are only listed until one
 * comes. */
static void defer(struct shared_memory *shared, const struct race_access *race,
                  const uint32_t *offsets, lane_mask lanes) {
    if (shared->deferred.count == shared->deferred.capacity)
        shared->deferred.items =
            heap_grow(shared->deferred.items, shared->deferred.count, &shared->deferred.capacity,
                      sizeof *shared->deferred.items);
    struct deferred_read *read = &shared->deferred.items[shared->deferred.count++];
    read->wave = race->wave;
    read->site = race->site;
    read->lanes = lanes;
    read->bytes = (uint8_t)race->bytes;
    read->touch = race->touch;
    read->doubtful = race->doubtful;
    EACH_LANE(lane)
        read->offsets[lane] = (uint16_t)offsets[lane];
    if (shared->deferred.count == MOST_DEFERRED)
        access_shared_catch_up(race->wave->block);
}

/* Fills a row from offsets that are all valid. Eight lanes mostly read one cell, or eight in a
 * line. */
static inline void gather_dwords(uint32_t *restrict row, const uint8_t *restrict bytes,
                                 const uint32_t *restrict offsets, lane_mask in_line,
                                 lane_mask alike) {
    enum { GROUP = 8, WHOLE_GROUP = 0xfe };
    for (unsigned first = 0; first < LANES; first += GROUP) {
        if ((in_line >> first & WHOLE_GROUP) == WHOLE_GROUP) {
            memcpy(row + first, bytes + offsets[first], GROUP * sizeof *row);
        } else if ((alike >> first & WHOLE_GROUP) == WHOLE_GROUP) {
            typedef uint32_t group __attribute__((vector_size(GROUP * DWORD_BYTES)));
            uint32_t value;
            memcpy(&value, bytes + offsets[first], sizeof value);
            group all = (group){0} + value;
            memcpy(row + first, &all, sizeof all);
        } else {
            for (unsigned lane = first; lane < first + GROUP; lane++)
                memcpy(row + lane, bytes + offsets[lane], sizeof *row);
        }
    }
}

static void gather(const struct access *access, const uint8_t *bytes, const uint32_t *offsets,
                   lane_mask lanes) {
    if (access->bytes < DWORD_BYTES) {
        EACH_LANE_IN(lane, lanes)
            access->result[0][lane] =
                bytes[offsets[lane]] |
                (access->bytes > 1 ? (uint32_t)bytes[offsets[lane] + 1] << 8 : 0);
        return;
    }
    struct runs runs = runs_find(offsets, NULL, ALL_LANES, DWORD_BYTES, TOUCH_READ);
    for (unsigned dword = 0; dword < access_dwords(access); dword++) {
        uint32_t row[LANES];
        gather_dwords(lanes == ALL_LANES ? access->result[dword] : row, bytes + dword * DWORD_BYTES,
                      offsets, runs.continuing, runs.repeating);
        if (lanes != ALL_LANES)
            lanes_merge(access->result[dword], row, lanes);
    }
}

struct extent {
    uint32_t low, high;
};

/* Copies the offsets, giving idle lanes that of an active one. */
static inline struct extent active_offsets(uint32_t *restrict offsets,
                                           const uint32_t *restrict from, lane_mask lanes) {
    if (lanes == ALL_LANES) {
        memcpy(offsets, from, LANES * sizeof *offsets);
    } else {
        uint32_t first = from[__builtin_ctzll(lanes)];
        EACH_LANE(lane)
            offsets[lane] = first;
        lanes_merge(offsets, from, lanes);
    }
    struct extent extent = {UINT32_MAX, 0};
    EACH_LANE(lane) {
        extent.low = offsets[lane] < extent.low ? offsets[lane] : extent.low;
        extent.high = offsets[lane] > extent.high ? offsets[lane] : extent.high;
    }
    return extent;
}

/* The hardware reads zeros and drops writes there. Returns the lanes that are in range. */
__attribute__((cold)) static lane_mask deny_strays(struct access *access, lane_mask lanes,
                                                   bool doubtful) {
    struct wave *wave = access->wave;
    lane_mask strays = 0;
    EACH_LANE_IN(lane, lanes)
        strays |=
            (lane_mask)((uint64_t)access->low[lane] + access->bytes > wave->launch->shared_bytes)
            << lane;
    incident_note(wave, strays,
                  &(struct incident){.type = INCIDENT_BEYOND_SHARED,
                                     .site = wave_site(wave, access->step),
                                     .doubtful = doubtful,
                                     .touch = access->touch,
                                     .offset = (int32_t)access->low[__builtin_ctzll(strays)],
                                     .bytes = access->bytes});
    access_deny(access, strays);
    return lanes & ~strays;
}

static void load(const struct region *region, struct access *access, const uint32_t *offsets,
                 lane_mask lanes, struct extent extent) {
    struct shared_memory *shared = &access->wave->block->shared;
    gather(access, shared->bytes, offsets, lanes);
    if (!region->race.shadow)
        return;
    barrier_note_read(access->wave, region->race.site, lanes);
    if (shared->is_tracking)
        note_reads(&region->race, offsets, lanes);
    else
        defer(shared, &region->race, offsets, lanes);
    if (!written_covers(shared->written, extent.low, extent.high - extent.low + access->bytes))
        EACH_LANE_IN(lane, lanes)
            region_check_written(region, access, (lane_mask)1 << lane, offsets[lane]);
}

void access_shared(struct access *access, lane_mask lanes) {
    struct wave *wave = access->wave;
    struct shared_memory *shared = &wave->block->shared;
    bool reads = access->touch < TOUCH_ATOMIC;
    uint32_t offsets[LANES];
    struct extent extent = active_offsets(offsets, access->low, lanes);
    /* The optimiser widens guarded reads, and hoists those from a fixed address out of their
     * guards. */
    bool doubtful = !wave->launch->strict && reads &&
                    (access->bytes > sizeof(double) || access->step->instruction.memory.paired ||
                     extent.low == extent.high);
    if ((uint64_t)extent.high + access->bytes > wave->launch->shared_bytes) {
        lanes = deny_strays(access, lanes, doubtful);
        if (!lanes)
            return;
        extent = active_offsets(offsets, access->low, lanes);
    }
    struct region region = {
        race_access_of(wave, wave_site(wave, access->step), access->bytes, access->touch, doubtful),
        shared->written};
    if (wave->launch->counts)
        counts_shared(access, lanes);
    wave->history.work += RUN_WORK;
    if (reads) {
        load(&region, access, offsets, lanes, extent);
    } else {
        if (!shared->is_tracking)
            access_shared_catch_up(wave->block);
        for (struct runs runs = runs_find(offsets, NULL, lanes, access->bytes, access->touch);
             runs.left;) {
            struct run run = runs_next(&runs);
            region_access(&region, access, run, offsets[run.lane]);
        }
    }
    uint64_t aperture = (uint64_t)APERTURE_SHARED << 32;
    access_remember(access, aperture + extent.low, aperture + extent.high + access->bytes);
}
