/* Naming a hang among blocks that may be waiting for each other. One block's budget cannot decide
 * that, since another may be about to end the wait, and all their budgets would take minutes.
 *
 * A launch *stalls* while no block finishes or makes headway, and its blocks poll. After a while
 * they are watched (novelty.h). If there is no news, it is a hang. Otherwise the blocks
 * that bring news are *searching*: each has a budget, and the rest wait for free. */
#ifndef SIMULATOR_DEVICE_LIVELOCK_H
#define SIMULATOR_DEVICE_LIVELOCK_H

#include "simulator/device/block.h"

/* For how much work the block may go on though it only polls. One that searches in its registers
 * gets about as much as all the others spend on their polls. */
uint64_t livelock_polling_turn(struct block *block);

/* After a block's turn, in which it did so much work. It may halt the launch. */
void livelock_note_wait(struct block *block, uint64_t work, enum block_outcome outcome);
void livelock_note_work(struct block *block, uint64_t work);
/* After a turn in which a block finished or made headway, and when the launch is over. */
void livelock_note_move(struct launch *launch);

/* After each round of turns. It may halt the launch. */
void livelock_review(struct launch *launch);

static inline bool livelock_is_watching(const struct launch *launch) {
    return launch->schedule.stall.watch.novelty != NULL;
}

/* Whether only the host, or another launch, seems able to end the stall. */
bool livelock_is_likely(const struct launch *launch);

#endif
