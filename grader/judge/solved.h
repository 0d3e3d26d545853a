/* The outputs of a function's case whose expected values are the solution's. */
#ifndef GRADER_JUDGE_SOLVED_H
#define GRADER_JUDGE_SOLVED_H

#include "grader/course/case.h"
#include "grader/judge/request.h"

/* Fills them in, if the case has any. An exported course holds them for one seed, so there the case
 * is made again with that. */
bool solved_fill(const struct check_request *request, struct test_case *test_case,
                 struct error *error);
/* Writes the files with which `exported` is checked, from the solution of `original`. */
bool solved_export(const struct exercise *original, const struct exercise *exported,
                   struct error *error);

#endif
