/* Who computed a right result: the GPU's threads, or something else. */
#ifndef GRADER_JUDGE_PROVENANCE_H
#define GRADER_JUDGE_PROVENANCE_H

#include "grader/judge/trial.h"

/* Below this many elements, a case says nothing about where or how widely the work is done. */
enum { PROVENANCE_LEAST_WORK = 512 };

/* `passed` is what `request` came to, and its outputs are right. Runs the answer again, in ways
 * that take the kernels' part away, and adds a not-on-gpu finding if the result does not need them.
 * If the machine disturbs one of those runs, `result` hears that we cannot tell. */
void provenance_probe(const struct trial_request *request, const struct trial *passed,
                      struct findings *findings, struct result *result);

/* Reads the monitor's dump at `*at`, and moves on; false after the last whole one. `memory` has its
 * type, and borrows the dump's bytes. */
bool provenance_next_dump(const struct text *dumps, size_t *at, struct exchange_dump *dump,
                          struct array *memory);

/* How many threads really shared the work of the launches; or on a real GPU, how many could have.
 */
double provenance_sharing(const struct launch_totals *totals);
/* Adds a not-on-gpu finding if `sharing`, the best of all cases, is no more than a handful. */
void provenance_judge_sharing(double sharing, const struct execution *execution,
                              struct findings *findings);

#endif
