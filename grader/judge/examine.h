/* Tools that comment on an answer, such as hipify-perl. They have no say in the verdict. */
#ifndef GRADER_JUDGE_EXAMINE_H
#define GRADER_JUDGE_EXAMINE_H

#include "grader/judge/staged_answer.h"

/* Adds to the result's notes what each says, or that it is not installed. */
void examine_answer(const struct staged_answer *answer, struct result *result);

#endif
