/* Whether resident blocks still get into states that they have not been in. If they do not, they
 * can only go round the same way again, whatever they count or store on the side.
 *
 * An instruction *matters* if it is a branch or sets EXEC, or if its result has reached one that
 * matters, through registers or memory. A wavefront's *state* is a hash of the last result of each
 * such instruction, and of what those have last stored at each address. It is *news* if a wavefront
 * comes to a branch in a state that it has not had there, or if one more instruction turns out to
 * matter.
 *
 * Watched blocks go the full way, which is several times slower. */
#ifndef SIMULATOR_DEVICE_NOVELTY_H
#define SIMULATOR_DEVICE_NOVELTY_H

#include "simulator/device/access.h"

/* Watches the launch's resident blocks. None may be given back before the end. */
struct novelty *novelty_begin(struct launch *launch);
void novelty_end(struct novelty *novelty);

/* Whether it has seen more than it can tell apart. */
bool novelty_is_full(const struct novelty *novelty);
/* Whether there has been news since this was last asked. */
bool novelty_take_news(struct novelty *novelty);

/* These are for a wavefront that has a `trail`. */

/* Before these lanes access one memory. */
void novelty_note_access(const struct access *access, enum memory memory, lane_mask lanes);
/* After an instruction, which began with this EXEC. */
void novelty_note(struct wave *wave, struct decoded_op *op, lane_mask exec);
/* After a builtin has written this register. */
void novelty_forget(struct wave *wave, unsigned vgpr);

#endif
