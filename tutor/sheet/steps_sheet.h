/* A block's steps on a sheet. */
#ifndef TUTOR_SHEET_STEPS_SHEET_H
#define TUTOR_SHEET_STEPS_SHEET_H

#include "grader/insight/steps.h"
#include "tutor/sheet/excerpt.h"

/* Where the stepper stands: one step of a block, as seen from one lane. */
struct step_position {
    const struct recording *recording;
    const struct steps *steps;
    size_t step;
    int lane;
};

/* The source, the lanes, their accesses and variables, the other wavefronts, and with
 * `with_shared` some of shared memory: in `height` lines, if it can be. */
void steps_sheet_add_moment(struct sheet *sheet, const struct step_position *moment, int height,
                            bool with_shared);
/* The step's gfx90a instructions. */
void steps_sheet_add_instructions(struct sheet *sheet, const struct step_position *moment);
/* 64 signs in groups of eight. */
void steps_sheet_add_lanes(struct line *line, const struct steps *steps,
                           const struct block_step *step);
/* "part[5]", or "part@20" where only the byte offset is known. */
char *steps_sheet_address(const struct step_access *access, int lane, bool with_name);
const char *steps_sheet_verb(const struct step_access *access);

/* In variables_sheet.c. One line of the lane's variables. */
void variables_sheet_add_line(struct sheet *sheet, const struct step_position *moment,
                              const struct block_state *state);
/* The call stack, with all the lane's variables. Unless `chosen` is 0 they are the sheet's items,
 * and that one is shown in every lane. */
void variables_sheet_add(struct sheet *sheet, const struct step_position *moment, int chosen);

/* In shared_sheet.c: shared memory, with at most `rows` rows around the lane's cell for each array.
 * With `one_array`, only the array that the lane touches, or else the first. */
void shared_sheet_add(struct sheet *sheet, const struct step_position *moment, int rows,
                      bool one_array);

/* In steps_log.c: every step in a few lines, for reading without keys. */
void steps_log_add(struct sheet *sheet, const struct recording *recording,
                   const struct steps *steps);

#endif
