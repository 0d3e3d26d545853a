/* Whether resident blocks still decide anything on values that they have not had before. If they do
 * not, they can only go round the same way again, whatever they count or store on the side.
 *
 * A result is *new* if its instruction has not given it to that wavefront since the watch began.
 * Each register and each dword of memory carries a stamp: the time of the latest new result that
 * went into it. A wavefront is *steered* when a branch or EXEC takes a stamp later than any before.
 *
 * Watched blocks go the full way, which is several times slower. */
#ifndef SIMULATOR_DEVICE_NOVELTY_H
#define SIMULATOR_DEVICE_NOVELTY_H

#include "simulator/device/access.h"

/* Watches the launch's resident blocks. None may be given back before the end. */
struct novelty *novelty_begin(struct launch *launch);
void novelty_end(struct novelty *novelty);

/* Whether it has seen more results than it can tell apart. */
bool novelty_is_full(const struct novelty *novelty);
/* Whether a wavefront has been steered since this was last asked. */
bool novelty_take_news(struct novelty *novelty);

/* These are for a wavefront that has `stamps`. */

/* Before these lanes access one memory. */
void novelty_note_access(const struct access *access, enum memory memory, lane_mask lanes);
/* After an instruction, which began with this EXEC. */
void novelty_note(struct wave *wave, struct decoded_op *op, lane_mask exec);
/* After a builtin has written this register. */
void novelty_forget(struct wave *wave, unsigned vgpr);

#endif
