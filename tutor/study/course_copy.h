/* A learner's copy of a course that is handed out as a git repository. */
#ifndef TUTOR_STUDY_COURSE_COPY_H
#define TUTOR_STUDY_COURSE_COPY_H

#include "grader/course/course.h"

/* Whether --course names a repository to fetch, and not a folder of lessons. */
bool course_copy_is_address(const char *given);
/* Makes the copy, or brings it up to date, and gives its folder. If the latest version does not
 * load, the copy stays as it was, and this gives NULL. */
char *course_copy_fetch(const char *address, struct error *error);
/* The address that the course came from, or NULL. */
char *course_copy_address(const struct course *course);

#endif
