/* Barriers, and threads that skip them. Skipping is harmless until the thread reads shared memory
 * or reaches another barrier. */
#ifndef SIMULATOR_CHECK_BARRIER_H
#define SIMULATOR_CHECK_BARRIER_H

#include "simulator/device/state.h"

void barrier_arrive(struct wave *wave, struct step *step);

/* When every wavefront of the block has arrived or ended. */
void barrier_check_release(struct block *block, unsigned waves);

void barrier_note_skipping_read(struct wave *wave, struct site *read, lane_mask lanes);

static inline void barrier_note_read(struct wave *wave, struct site *read, lane_mask lanes) {
    wave->history.shared_read = read;
    wave->history.shared_readers = lanes;
    if (lanes & wave->history.skipped)
        barrier_note_skipping_read(wave, read, lanes & wave->history.skipped);
}

#endif
