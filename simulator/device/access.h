/* One memory instruction of one wavefront, on its way to global memory, shared memory or scratch.
 */
#ifndef SIMULATOR_DEVICE_ACCESS_H
#define SIMULATOR_DEVICE_ACCESS_H

#include "simulator/device/state.h"

enum { WIDEST_SCALAR_ACCESS = 64 };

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

/* Shortcuts for a plain load or store of whole dwords, by a wavefront that holds no undefined value
 * and is not watched. Each returns false, with the access still to be made, unless it is in bounds
 * and reads only what was written. Races are looked for as ever. */
bool access_global_quickly(struct wave *wave, struct step *step, lane_mask lanes);
bool access_shared_load_quickly(struct wave *wave, struct step *step, lane_mask lanes);
bool access_shared_store_quickly(struct wave *wave, struct step *step, lane_mask lanes);
bool access_variable_quickly(struct wave *wave, const struct instruction *instruction,
                             lane_mask lanes);
/* For that: the lanes all use one offset into scratch. */
bool access_scratch_quickly(struct wave *wave, const struct instruction *instruction,
                            uint32_t offset, lane_mask lanes);

/* A memory that threads share, as one instruction sees it. */
struct region {
    struct race_access race; /* its `shadow` is NULL where races are not looked for */
    struct written_map *written;
};

/* Carries out the access for a run that lies inside the region, with every check. */
void region_access(const struct region *region, struct access *access, struct run run,
                   uint64_t offset);
/* Parts of that. */
ALWAYS_INLINE void region_note_read(const struct race_access *race, struct run run,
                                    uint64_t offset) {
    race_note(race, run.lane, run.uniform ? 1 : run.count, offset, NULL);
    /* Any writer differs from one of two readers. */
    if (run.uniform)
        race_note(race, run.lane + run.count - 1, 1, offset, NULL);
}

ALWAYS_INLINE void region_write(const struct race_access *race, struct run run,
                                uint32_t (*rows)[LANES], uint64_t offset) {
    if (!race->shadow) {
        run_write(run, race->bytes, rows, race->memory + offset);
        return;
    }
    uint8_t packed[LANES * WIDEST_ACCESS];
    const uint8_t *value = packed;
    if (race->bytes == DWORD_BYTES)
        value = (const uint8_t *)&rows[0][run.lane];
    else
        run_write(run, race->bytes, rows, packed);
    race_note(race, run.lane, run.count, offset, value);
}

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

#endif
