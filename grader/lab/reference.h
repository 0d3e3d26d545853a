/* Where a lab's expected results come from: its solution, or in an exported course a file. */
#ifndef GRADER_LAB_REFERENCE_H
#define GRADER_LAB_REFERENCE_H

#include "grader/course/case.h"
#include "grader/judge/expected.h"

struct settings;

/* Free `expected` either way. `settings` may be NULL. */
bool reference_find(const struct test_case *test_case, const struct settings *settings,
                    struct expected *expected, struct error *error);
/* Writes the files with which `exported` is checked, from the solution of `original`. */
bool reference_export(const struct exercise *original, const struct exercise *exported,
                      struct error *error);

#endif
