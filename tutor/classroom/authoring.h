/* Making a course, and a copy of one for students. Each fills a folder that is new or empty, and
 * leaves nothing behind if it fails. */
#ifndef TUTOR_CLASSROOM_AUTHORING_H
#define TUTOR_CLASSROOM_AUTHORING_H

#include "grader/base/words.h"
#include "grader/course/course.h"

/* One lesson of its own, after the built-in `chapters` (by name or number). */
bool authoring_new(const char *folder, const struct words *chapters, struct error *error);
/* Without solutions, other answers, hidden cases, and the comments of its scripts. */
bool authoring_export(const struct course *course, const char *folder, struct error *error);

#endif
