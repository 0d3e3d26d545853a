/* Blocks that run side by side meet in an order that no run repeats. So until a launch is known not
 * to depend on that order, what it overwrites is kept, and it can start again one block at a time.
 */
#ifndef SIMULATOR_CHECK_UNDO_H
#define SIMULATOR_CHECK_UNDO_H

#include "simulator/check/race.h"

/* Before the first change to the granule at `offset`, with its lock held. Beyond a bound on
 * memory, the launch ceases to be `undoable`. */
enum kept undo_keep(struct launch *launch, const struct allocation *allocation, uint64_t offset);

/* Gives every buffer what it held before the launch, which must still be `undoable`. */
void undo_launch(const struct launch *launch);

/* Before the allocation is freed. */
void undo_forget(struct allocation *allocation);

#endif
