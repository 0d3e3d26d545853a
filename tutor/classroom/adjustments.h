/* The instructor's extensions, times of submission and overrides. They are CSV files in the grading
 * folder, which a flag adds to and anyone may edit. A later row outweighs an earlier one. */
#ifndef TUTOR_CLASSROOM_ADJUSTMENTS_H
#define TUTOR_CLASSROOM_ADJUSTMENTS_H

#include "tutor/classroom/grading.h"

/* `given` is "STUDENT=TIME". */
bool adjustments_add_extension(struct grading *grading, const char *given, struct error *error);
bool adjustments_add_submitted(struct grading *grading, const char *given, struct error *error);
/* `given` is "STUDENT,EXERCISE,VERDICT,REASON". */
bool adjustments_add_override(struct grading *grading, const char *given, struct error *error);
/* Applies the files to a started grading. A row about nobody in it adds to `warnings`. */
bool adjustments_apply(struct grading *grading, struct words *warnings, struct error *error);

#endif
