/* The files that a concluded grading leaves for people and for other programs. */
#ifndef TUTOR_CLASSROOM_REPORTS_H
#define TUTOR_CLASSROOM_REPORTS_H

#include "tutor/classroom/grading.h"

/* grades.csv, totals.csv, files.csv, junit.xml, feedback/ and gradescope/. `points` is what a pass
 * earns. */
bool reports_write(const struct grading *grading, double points, struct error *error);
/* What the student is told of one exercise. */
char *feedback_text(const struct grading *grading, const struct grade *grade);

#endif
