/* Grades an answer that is one function, on one target. */
#ifndef GRADER_JUDGE_GRADING_H
#define GRADER_JUDGE_GRADING_H

#include "grader/judge/check.h"
#include "grader/run/target.h"

/* Fills in `result`, but for its verdict. With `simulated_first`, what the simulator has settled
 * (who computed the result) is not asked again of a real GPU. */
void grading_run(const struct check_request *request, const struct target *target,
                 bool simulated_first, struct result *result);

#endif
