/* The instructor's screens: a class's progress. */
#ifndef TUTOR_UI_REVIEW_H
#define TUTOR_UI_REVIEW_H

#include "tutor/classroom/review.h"
#include "tutor/ui/display.h"

/* Runs until the instructor quits. The review has at least one row. */
bool review_run(const struct review *review, struct error *error);
/* Opens one student's exercises, and over them the attempts at `exercise` unless that is NULL. */
void student_view_open(struct display *display, const struct review *review,
                       const struct review_row *row, const struct exercise *exercise);

#endif
