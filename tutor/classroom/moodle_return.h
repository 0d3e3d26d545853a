/* Feedback in the two forms that Moodle's grading worksheet allows. With another roster these do
 * nothing. */
#ifndef TUTOR_CLASSROOM_MOODLE_RETURN_H
#define TUTOR_CLASSROOM_MOODLE_RETURN_H

#include "tutor/classroom/grading.h"

#define MOODLE_FEEDBACK_FILE "moodle-feedback.zip"

/* Fills in the column of comments, but for those that a person wrote. */
void moodle_return_comments(const struct grading *grading, struct roster *roster);
/* Packs the files of feedback/ under the names that Moodle's upload of many files wants. */
bool moodle_return_files(const struct grading *grading, struct error *error);

#endif
