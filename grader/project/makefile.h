/* What a Makefile must do besides building the program. */
#ifndef GRADER_PROJECT_MAKEFILE_H
#define GRADER_PROJECT_MAKEFILE_H

#include "grader/project/site.h"

/* Tries the project's `watched` and `cleans`, and adds a finding for what is wrong. The program
 * must be built, and may be gone afterwards. */
void makefile_check(const struct site *site);

#endif
