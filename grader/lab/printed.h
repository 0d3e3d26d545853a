/* The lines that a lab prints, as words with numbers between them. */
#ifndef GRADER_LAB_PRINTED_H
#define GRADER_LAB_PRINTED_H

#include "grader/base/words.h"
#include "grader/verdict/finding.h"

/* The lines of `output` that hold a result: they have a number, are about neither time nor speed,
 * come out the same `again`, and are not printed `without_kernels`. */
struct words printed_results(const char *output, const char *again, const char *without_kernels);
/* Adds a wrong-result finding unless `output` has each of the lines, in any order and among any
 * others. Whole numbers must be equal, and the rest within the tolerance. */
void printed_compare(const struct words *wanted, const char *output, double relative,
                     double absolute, bool hidden, struct findings *findings);

#endif
