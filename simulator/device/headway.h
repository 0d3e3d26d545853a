/* Telling a long loop from an endless one. A block that has run for a while is watched, and
 * makes *headway* whenever one of its instructions reaches further into a buffer than it has
 * before. Its budget then starts again. Buffers end, so an endless loop still runs out. */
#ifndef SIMULATOR_DEVICE_HEADWAY_H
#define SIMULATOR_DEVICE_HEADWAY_H

#include "simulator/device/state.h"

/* So much of the block's work does not count. */
static inline void headway_excuse(struct block *block, uint64_t work) {
    block->headway.last_work = LESSER(block->headway.last_work + work, block->work);
}

/* After an access to global memory, by a block that `is_watched`. */
void headway_note(const struct access_event *event);
/* After each round of its wavefronts. Returns whether the block has any budget left. */
bool headway_review(struct block *block);

#endif
