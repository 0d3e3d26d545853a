/* Which grades go into which columns of the instructor's gradebook. */
#ifndef TUTOR_CLASSROOM_POSTING_H
#define TUTOR_CLASSROOM_POSTING_H

#include "tutor/classroom/grading.h"

struct posting {
    struct roster *roster; /* empty if there is none, and then nothing is posted */
    const char *points;    /* of a pass, where the gradebook does not say */
    bool zero_missing;
    ARRAY(int) columns; /* of each exercise and then of the whole set; -1 for none */
};

/* Finds the columns. Each of `chosen` is "EXERCISE=HEADING", or a heading for the whole set. An
 * exercise that goes nowhere adds to `warnings`. */
bool posting_plan(struct posting *posting, const struct grading *grading,
                  const struct words *chosen, struct words *warnings, struct error *error);
/* Writes gradebook.csv. Cells that are left alone for missing work add to `warnings`. */
bool posting_write(const struct posting *posting, const struct grading *grading,
                   struct words *warnings, struct error *error);

#endif
