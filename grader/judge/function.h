/* An answer that is one function. It is linked with the driver (grader/harness/driver.c), which
 * calls it with a case's arguments in place of the answer's own main. */
#ifndef GRADER_JUDGE_FUNCTION_H
#define GRADER_JUDGE_FUNCTION_H

#include "grader/judge/kind.h"

extern const struct answer_kind function_kind;
/* Its operations, for another kind that is one file too. `glue` is added to its end. */
bool function_stage_with(struct staged_answer *answer, const char *glue, struct result *result);
bool function_finish(struct staged_answer *answer, const struct case_result *largest,
                     struct result *result);

#endif
