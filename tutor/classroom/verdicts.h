/* What a grader browses: each checked answer, with its verdict and the answers that are like it. */
#ifndef TUTOR_CLASSROOM_VERDICTS_H
#define TUTOR_CLASSROOM_VERDICTS_H

#include "tutor/classroom/grading.h"

/* A list of { student, exercise, verdict, feedback, same_as, source }. The last two may be
 * missing, and `source` is a folder within the grading folder. */
#define VERDICTS_FILE "verdicts.json"

/* Writes that, verdicts.html, similar.csv, and sources/ for JPlag or MOSS. */
bool verdicts_write(const struct grading *grading, struct error *error);
/* NULL if the folder has none. */
json_t *verdicts_read(const char *folder, struct error *error);
/* Adds the files of one of the list's items, if it has any. */
void verdicts_source(const char *folder, const json_t *item, struct snapshot *files);
char *verdicts_html(const char *folder, const json_t *list);

#endif
