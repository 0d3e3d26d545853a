/* Any HIP program under the checks: the work of `hiptutor run`. */
#ifndef GRADER_CHECK_PROGRAM_H
#define GRADER_CHECK_PROGRAM_H

#include "grader/check/program_request.h"

/* Whether a word of the command line is one for `flags`. With `*takes_value`, its value is the next
 * word, which goes into `flags` too. */
bool program_is_flag(const char *word, bool *takes_value);

/* Runs it on this process's own input and output, unless it is `detached`. False if the request is
 * refused; otherwise the caller frees `result`, which fails on an error finding or a non-zero exit.
 */
bool program_run(const struct program_request *request, struct result *result, struct error *error);

#endif
