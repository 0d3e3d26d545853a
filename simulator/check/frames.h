/* The call stacks of a block's wavefronts, and the values of their variables, for a debugger. Only
 * the strict build has them. */
#ifndef SIMULATOR_CHECK_FRAMES_H
#define SIMULATOR_CHECK_FRAMES_H

#include "simulator/device/state.h"
#include "simulator/protocol/goal.h"

/* Empty when zeroed. */
struct frames {
    struct recorded_frame_array list;
    ARRAY(unsigned) by_site; /* one more than what frames_at() gives; 0 until it is asked */
    struct locals locals[MOST_WAVES];
};

/* Whether the instruction is a store of the learner's that may set a variable. A prologue's have a
 * line but no column, and the compiler's own spills are not flat. */
static inline bool frames_can_change(const struct wave *wave, struct decoded_op *op) {
    if (op->instruction.action != ACTION_STORE || op->instruction.memory.space != SPACE_FLAT)
        return false;
    struct site *site = wave_site(wave, op);
    return site_is_learners(site) && site_place(site).column != 0;
}

/* The number, from 1, of the learner's innermost frame at the wavefront's present site; or 0. */
unsigned frames_at(struct frames *frames, const struct wave *wave, struct site *site);
/* Brings the wavefront's `locals` up to date for that frame and its callers. The rows that have
 * changed are added to `changed`, unless it is NULL. */
void frames_catch_up(struct frames *frames, const struct wave *wave, unsigned frame,
                     struct recorded_row_array *changed);
struct wave_view frames_view(const struct frames *frames, const struct wave *wave, unsigned frame);
void frames_free(struct frames *frames);

#endif
