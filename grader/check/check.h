/* An answer in, a verdict out. */
#ifndef GRADER_CHECK_CHECK_H
#define GRADER_CHECK_CHECK_H

#include "grader/judge/request.h"

/* Always gives a result, for the caller to free: trouble is the verdict VERDICT_ERROR. Leaves no
 * process and no temporary file, also when cancelled (grader/process/cancel.h). */
struct result check_answer(const struct check_request *request);

#endif
