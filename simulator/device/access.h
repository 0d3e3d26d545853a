/* One memory instruction of one wavefront, on its way to global memory, shared memory or scratch.
 */
#ifndef SIMULATOR_DEVICE_ACCESS_H
#define SIMULATOR_DEVICE_ACCESS_H

#include "simulator/device/state.h"
#include "simulator/isa/lanes.h"

enum { WIDEST_ACCESS = 16, WIDEST_SCALAR_ACCESS = 64 };

/* What a run of lanes costs against the budget, in plain instructions. */
enum { RUN_WORK = 6 };

struct access {
    struct wave *wave;
    struct step *step;
    enum touch touch;
    enum atomic_operation operation;
    unsigned bytes;
    const uint32_t *low,
        *high; /* each lane's address; in shared memory and scratch only `low` counts */
    uint32_t (*data)[LANES], (*data2)[LANES];
    uint32_t (*result)[LANES]; /* NULL if nothing is returned; less than a dword is zero-extended */
    bool tainted;              /* `taints` is in use: of the data to store, or of the result */
    struct taint taints[WIDEST_ACCESS / DWORD_BYTES];
};

/* Carries out a load, store or atomic. Returns false, having done nothing, if it must wait until
 * blocks run one at a time. */
bool access_execute(struct wave *wave, struct step *step);
void access_scalar_load(struct wave *wave, struct step *step);
/* A permute or a swizzle. */
void access_shuffle(struct wave *wave, struct step *step);

/* The three memories. */
void access_global(struct access *access, lane_mask lanes);
void access_shared(struct access *access, lane_mask lanes);
void access_scratch(struct access *access, lane_mask lanes);
/* Moves whole dwords between registers and one place in scratch, if no check has anything to say.
 */
bool access_scratch_quickly(struct wave *wave, const struct instruction *instruction,
                            uint32_t offset, lane_mask lanes);

/* Likewise for a load of whole dwords from shared memory that is all written. */
bool access_shared_quickly(struct wave *wave, struct step *step, lane_mask lanes);

/* Shows the race checker the reads that it has not seen yet. */
void access_shared_catch_up(struct block *block);

/* A memory that threads share, as one instruction sees it. */
struct region {
    struct race_access race; /* its `shadow` is NULL where races are not looked for */
    struct written_map *written;
};

/* Lanes that follow one another and touch neighbouring elements, or all the same element. */
struct run {
    unsigned lane, count;
    bool uniform;
};

static inline lane_mask run_lanes(struct run run) {
    return ALL_LANES >> (LANES - run.count) << run.lane;
}

static inline uint64_t run_bytes(struct run run, unsigned bytes) {
    return run.uniform ? bytes : (uint64_t)run.count * bytes;
}

struct runs {
    lane_mask left, continuing, repeating;
};

/* `high` may be NULL. Only reads are gathered into uniform runs. */
struct runs runs_find(const uint32_t *low, const uint32_t *high, lane_mask lanes, unsigned bytes,
                      enum touch touch);

static inline struct run runs_next(struct runs *runs) {
    struct run run = {.lane = (unsigned)__builtin_ctzll(runs->left)};
    run.uniform = runs->repeating >> run.lane >> 1 & 1;
    run.count = 1 + (unsigned)__builtin_ctzll(
                        ~((run.uniform ? runs->repeating : runs->continuing) >> run.lane >> 1));
    runs->left &= ~run_lanes(run);
    return run;
}

/* Carries out the access for a run that lies inside the region, with every check. */
void region_access(const struct region *region, struct access *access, struct run run,
                   uint64_t offset);
/* Parts of that, for reads. */
void region_note_read(const struct race_access *race, struct run run, uint64_t offset);
void region_check_written(const struct region *region, struct access *access, lane_mask lanes,
                          uint64_t offset);

/* The state of the result, ready to be changed. */
static inline struct taint *access_taints(struct access *access) {
    if (!access->tainted)
        memset(access->taints, 0, sizeof access->taints);
    access->tainted = true;
    return access->taints;
}

static inline uint64_t access_address(const struct access *access, unsigned lane) {
    return (uint64_t)access->high[lane] << 32 | access->low[lane];
}

static inline unsigned access_dwords(const struct access *access) {
    return (access->bytes + DWORD_BYTES - 1) / DWORD_BYTES;
}

/* Gives these lanes zeros in place of what they failed to read. */
void access_deny(struct access *access, lane_mask lanes);

/* Keeps what is needed to recognise polling, and the read that seeds an atomic. The addresses are
 * flat ones. */
void access_remember(struct access *access, uint64_t low, uint64_t high);

/* The value that an atomic leaves in memory. */
uint64_t atomic_result(enum atomic_operation operation, unsigned bytes, uint64_t old, uint64_t data,
                       uint64_t data2);

static inline uint32_t dword_at(const uint8_t *bytes) {
    uint32_t value;
    memcpy(&value, bytes, sizeof value);
    return value;
}

static inline uint32_t part_at(const uint8_t *bytes, unsigned size) {
    return size == 1   ? bytes[0]
           : size == 2 ? (uint32_t)(bytes[0] | bytes[1] << 8)
                       : dword_at(bytes);
}

/* The lanes of a row that hold `value`. */
static inline lane_mask lanes_holding(const uint32_t *row, uint32_t value) {
    uint32_t same[LANES];
    EACH_LANE(lane)
        same[lane] = -(uint32_t)(row[lane] == value);
    return lanes_to_mask(same);
}

#endif
