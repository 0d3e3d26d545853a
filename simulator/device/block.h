/* One block of a launch: its wavefronts, its shared memory and its barrier. */
#ifndef SIMULATOR_DEVICE_BLOCK_H
#define SIMULATOR_DEVICE_BLOCK_H

#include "simulator/device/state.h"

/* Blocks are costly to make, so they are kept and used again. Any thread may call these. */
struct block *block_take(struct device *device);
void block_give_back(struct device *device, struct block *block);
void block_free_spares(struct device *device);

void block_start(struct block *block, struct launch *launch, uint64_t number);

/* The quick way to scratch gives no event. */
static inline void block_allow_shortcuts(struct block *block) {
    block->takes_shortcuts =
        block->launch->shortcuts && !block->listeners->access[SCRATCH_MEMORY][0];
}

enum block_outcome {
    BLOCK_DONE,
    BLOCK_BUSY,        /* it has had a long turn, and may depend on blocks that have not */
    BLOCK_WAITING,     /* it worked, and then could only wait for another block */
    BLOCK_STUCK,       /* it could only wait */
    BLOCK_NEEDS_ORDER, /* it can go on once blocks run one at a time */
    BLOCK_HALTED,
};

enum { BLOCK_TURN = 2000000 };

/* The work after which a block that communicates should let others run. The second holds once it
 * `may_be_waiting`, and the third while it does nothing but poll. */
struct turn_length {
    uint64_t working, waiting, polling;
};

/* Gives its wavefronts turns until it is done, or should let other blocks run. */
enum block_outcome block_run(struct block *block, struct worker *worker, struct turn_length length);

/* Notes an incident that is a hang where the block stands, and halts the launch. */
void block_give_up(struct block *block, enum incident_type type);

#endif
