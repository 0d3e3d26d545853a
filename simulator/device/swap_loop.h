/* gfx90a has no safe atomic addition of floats, so atomicAdd() is a loop: read the cell, add, and
 * compare and swap until that succeeds. Of 64 lanes with one cell, only one succeeds in each round.
 *
 * The value that a failed swap returns is only the lane's next guess. So a lane is given the value
 * that it will find once the lanes before it have added theirs, and the second round serves them
 * all. The sums are made in the same order either way. An observer that hears instructions gets all
 * the rounds that the hardware would run. */
#ifndef SIMULATOR_DEVICE_SWAP_LOOP_H
#define SIMULATOR_DEVICE_SWAP_LOOP_H

#include "simulator/device/access.h"

/* Whether the instruction at `offset` adds floats, and a compare-and-swap comes soon after. */
bool swap_loop_may_add_at(const struct module *module, uint64_t offset,
                          const struct instruction *instruction);
/* Before such an instruction. */
void swap_loop_note_addition(struct wave *wave, const struct instruction *instruction);
/* After a compare-and-swap, of which `failed` did. `expected` is what each lane compared with. */
void swap_loop_foresee(const struct access *access, lane_mask failed, uint32_t (*expected)[LANES]);

#endif
