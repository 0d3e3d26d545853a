/* Grades an answer that is a folder of files. */
#ifndef GRADER_PROJECT_PROJECT_H
#define GRADER_PROJECT_PROJECT_H

#include "grader/judge/request.h"

/* Fills in and concludes an empty result. The program runs on the simulator, whatever the back end;
 * with Slurm, a batch script that passes is submitted as well. */
void project_check(const struct check_request *request, struct result *result);

#endif
