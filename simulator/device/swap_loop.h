/* gfx90a has no safe atomic addition of floats, so atomicAdd() is a loop: read the cell, add, and
 * compare and swap until that succeeds. Of 64 lanes with one cell, only one succeeds in each round.
 *
 * The value that a failed swap returns is only the lane's next guess. So a lane is given the value
 * that it will find once the lanes before it have added theirs, and the second round serves them
 * all. If the program drops what atomicAdd() returns, the first swap is carried out as one
 * addition, which can be logged like an integer's (turn.h), and every lane is told that it has
 * succeeded.
 *
 * The sums are made in the same order all three ways. An observer that hears instructions gets all
 * the rounds that the hardware would run. */
#ifndef SIMULATOR_DEVICE_SWAP_LOOP_H
#define SIMULATOR_DEVICE_SWAP_LOOP_H

#include "simulator/device/access.h"

/* Whether the instruction at `offset` adds floats, and a compare-and-swap comes soon after. */
bool swap_loop_may_add_at(const struct module *module, uint64_t offset,
                          const struct instruction *instruction);
/* Before such an instruction. */
void swap_loop_note_addition(struct wave *wave, const struct instruction *instruction);
/* Before a compare-and-swap with these lanes in global memory: whether to make it an addition of
 * `addends`. */
bool swap_loop_is_one_addition(struct wave *wave, struct decoded_op *op, lane_mask global,
                               uint32_t (*addends)[LANES]);
/* Before the read that begins such a loop. Like turn_take_or_stop(), but it does not wait if the
 * value is unlikely to matter. The read may then meet another worker's addition, and get either
 * value. */
bool swap_loop_await_guess(struct wave *wave, struct site *site);
/* After a compare-and-swap, of which `failed` did. `expected` is what each lane compared with. */
void swap_loop_foresee(const struct access *access, lane_mask failed, uint32_t (*expected)[LANES]);

#endif
