/* Help with an answer that gives a wrong value: the smallest case that it still fails, and whether
 * its output is that of a known mistake. */
#ifndef GRADER_INSIGHT_WRONG_VALUE_H
#define GRADER_INSIGHT_WRONG_VALUE_H

#include "grader/insight/choice.h"

/* `choice` is the case that the answer fails. Gives the limits under which it fails with the least
 * to read, and the solution still passes; or none. */
struct case_limits wrong_value_shrink(const struct check_request *request,
                                      const struct choice *choice);
/* The question of the known-wrong answer that has the same outputs on that case, or NULL. */
const char *wrong_value_question(const struct check_request *request, const struct choice *choice);

#endif
