/* Builds a project with its real tools. Whatever fails here has told the site's result why. */
#ifndef GRADER_PROJECT_CONSTRUCT_H
#define GRADER_PROJECT_CONSTRUCT_H

#include "grader/project/site.h"

bool construct_start(struct site *site, const struct provision *provision);
/* The program for a small or a large case, or NULL. Only a PROJECT_HIPCC has two. */
const char *construct_program(struct site *site, bool large);
enum flavour construct_flavour(const struct site *site, bool large);

#endif
