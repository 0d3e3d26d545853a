/* Submits a learner's own batch script to the real Slurm. */
#ifndef GRADER_PROJECT_SUBMIT_H
#define GRADER_PROJECT_SUBMIT_H

#include "grader/project/site.h"

struct test_case;

/* For a script that has passed without Slurm. Waits for the job, and tells the result how it went.
 * Whatever goes wrong may be the site's doing, so it is never a fail. */
void submit_script(const struct site *site, const struct test_case *test_case, const char *program);

#endif
