/* The files that a concluded grading leaves for people and for other programs. */
#ifndef TUTOR_CLASSROOM_REPORTS_H
#define TUTOR_CLASSROOM_REPORTS_H

#include "tutor/classroom/grading.h"

/* Every file of the grading folder that is made afresh from the grades, but for the gradebook. */
bool reports_write(const struct grading *grading, struct error *error);
/* What the student is told of one exercise. */
char *feedback_text(const struct grading *grading, const struct grade *grade);

#endif
