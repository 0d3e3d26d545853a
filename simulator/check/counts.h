/* Takes a launch's counts as its wavefronts run. */
#ifndef SIMULATOR_CHECK_COUNTS_H
#define SIMULATOR_CHECK_COUNTS_H

#include "simulator/check/race.h"
#include "simulator/device/shape.h"
#include "simulator/protocol/counts.h"

/* Where the counts of this step go. */
struct counts *counts_for(struct wave *wave, struct step *step);

/* After any instruction; `exec` is the mask from before it. */
void counts_step(struct wave *wave, struct step *step, uint64_t exec);

/* The segments of global memory that one instruction touches. Begin with a `count` of 0. */
struct segments {
    unsigned count;
    uint64_t highest, seen[2 * LANES];
};
void counts_add_segments(struct segments *segments, uint64_t address, uint64_t size);
void counts_global(const struct race_access *access, struct step *step, lane_mask lanes,
                   unsigned segments);

/* The lanes may lie whole dwords beyond the shape, since that only turns the banks round. */
void counts_shared(struct wave *wave, struct step *step, struct shape *shape, lane_mask lanes,
                   enum touch touch);

void counts_wave_end(struct wave *wave);

#endif
