/* The pattern of a row of shared-memory addresses. A kernel uses a few rows again and again, with
 * other constant offsets and in every block, so each wavefront keeps the ones that it has worked
 * out. */
#ifndef SIMULATOR_DEVICE_SHAPE_H
#define SIMULATOR_DEVICE_SHAPE_H

#include "simulator/isa/registers.h"

/* An access has 1, 2, 4, 8 or 16 bytes. */
enum { SHAPE_SIZES = 5 };

struct shape {
    alignas(64) uint32_t offsets[LANES];
    uint32_t low, high;
    uint32_t bits;                     /* of all offsets together, for their alignment */
    uint32_t listed_in;                /* the generation whose deferred reads point here */
    lane_mask repeating;               /* the lanes whose offset is that of the lane before */
    lane_mask continuing[SHAPE_SIZES]; /* or is 1 << i more; only the `known` ones */
    uint8_t known;
    bool rising, is_valid;
};

#endif
