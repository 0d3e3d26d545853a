/* The pattern of a row of shared-memory addresses. A kernel uses a few rows again and again, with
 * other constant offsets and in every block, so each wavefront keeps the ones that it has worked
 * out. */
#ifndef SIMULATOR_DEVICE_SHAPE_H
#define SIMULATOR_DEVICE_SHAPE_H

#include "simulator/device/runs.h"
#include "simulator/isa/bits.h"

/* An access has 1, 2, 4, 8 or 16 bytes. Eight lanes mostly read one cell, or eight in a line. */
enum { SHAPE_SIZES = 5, SHAPE_GROUP = 8 };

enum __attribute__((packed)) grouping { GROUPS_SCATTERED, GROUPS_IN_LINE, GROUPS_ALIKE };

/* The bank conflicts of the last access that was counted. */
struct counted_conflicts {
    lane_mask lanes;
    uint16_t extra_cycles;
    uint8_t bytes;
    bool reads;
};

struct shape {
    alignas(64) uint32_t offsets[LANES];
    uint32_t low, high;
    uint32_t bits;      /* of all offsets together, for their alignment */
    uint32_t least_gap; /* from a lane to the next; 0 unless `rising` */
    uint32_t listed_in; /* the generation whose ledger points here */
    uint8_t known;
    enum grouping grouping;
    bool rising, is_valid;
    lane_mask repeating;               /* the lanes whose offset is that of the lane before */
    lane_mask continuing[SHAPE_SIZES]; /* or is 1 << i more; only the `known` ones */
    struct counted_conflicts counted;
};

/* Lanes at the offsets of a shape, plus a constant. Passed to a function that is not inlined, it
 * would go through memory and stall. */
struct placed {
    struct shape *shape;
    lane_mask lanes;
    uint32_t bias;
};

/* Bytes that hold all that the active lanes touch. */
struct extent {
    uint32_t low, end;
};

void shape_work_out(struct shape *shape, const uint32_t *restrict offsets);
/* Makes that mask known. */
void shape_find_continuing(struct shape *shape, unsigned size);

static inline lane_mask shape_continuing(struct shape *shape, unsigned bytes) {
    unsigned size = (unsigned)__builtin_ctz(bytes);
    if (!(shape->known >> size & 1))
        shape_find_continuing(shape, size);
    return shape->continuing[size];
}

ALWAYS_INLINE struct runs shape_runs(struct placed at, unsigned bytes, enum touch touch) {
    lane_mask pairs = at.lanes & at.lanes << 1;
    bool aligned = ((at.shape->bits | at.bias | bytes) & (bytes - 1)) == 0;
    return (struct runs){at.lanes, aligned ? shape_continuing(at.shape, bytes) & pairs : 0,
                         touch < TOUCH_ATOMIC ? at.shape->repeating & pairs : 0};
}

static inline bool shape_has(const struct shape *shape, const uint32_t *offsets) {
    return lanes_equal(offsets, shape->offsets) && shape->is_valid;
}

/* Whether each lane's element directly follows that of the lane before. */
static inline bool shape_is_dense(const struct shape *shape, unsigned bytes) {
    return shape->least_gap == bytes && shape->high - shape->low == (LANES - 1) * bytes;
}

ALWAYS_INLINE struct extent shape_extent(struct placed at, unsigned bytes) {
    const struct shape *shape = at.shape;
    if (at.lanes == ALL_LANES || !shape->rising)
        return (struct extent){shape->low + at.bias, shape->high + at.bias + bytes};
    return (struct extent){shape->offsets[__builtin_ctzll(at.lanes)] + at.bias,
                           shape->offsets[LANES - 1 - __builtin_clzll(at.lanes)] + at.bias + bytes};
}

/* The optimiser widens guarded reads, and hoists those from a fixed address out of their guards. */
static inline bool shape_may_be_invented(const struct shape *shape, const struct step *step,
                                         bool strict) {
    const struct memory_access *memory = &step->instruction.memory;
    return !strict &&
           (memory->bytes > sizeof(double) || memory->paired || shape->low == shape->high);
}

#endif
