/* The quick way through ordinary instructions. It gives the same results, findings and counts as
 * the full way, which is the only one taken when the option `shortcuts` is off. */
#ifndef SIMULATOR_DEVICE_SHORTCUT_H
#define SIMULATOR_DEVICE_SHORTCUT_H

#include "simulator/device/state.h"

enum shortcut shortcut_for(const struct instruction *instruction);

static inline bool shortcut_is_open(const struct wave *wave) {
    return wave->block->takes_shortcuts && !wave->strays.count &&
           !(wave->registers.mode & MODE_INDEXED);
}

/* Most kernels open by loading their arguments and working out where the block begins. That is the
 * same for all wavefronts of a block, so only the first does it, and the others copy the result. */
bool shortcut_suits_opening(const struct decoded_op *op);
/* For a wavefront that has run nothing yet, and whose instructions no observer hears. */
void shortcut_open(struct wave *wave);

/* Runs up to the first instruction that needs the full way, and returns it. Once the wavefront's
 * work has passed `slice_end`, it also returns at the branch that closes a loop. */
struct decoded_op *shortcut_run(struct wave *wave, struct decoded_op *op, uint64_t slice_end);
/* Runs the wavefront's next instruction, unless shortcut_run() would return at it. */
bool shortcut_step(struct wave *wave, uint64_t slice_end);

#endif
