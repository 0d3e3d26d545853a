/* Slurm jobs that outlived the hiptutor that started them. */
#ifndef TUTOR_STUDY_ORPHANS_H
#define TUTOR_STUDY_ORPHANS_H

#include "grader/base/words.h"
#include "tutor/study/study.h"

/* For a check request's `tickets`; NULL without a workspace. */
char *orphans_tickets(const struct study *study);

/* Records each one that has ended, and adds a sentence about it to `news`. With `ask_slurm` it also
 * finds those that ended without a result, and tells of those that are still going. */
void orphans_collect(struct study *study, bool ask_slurm, struct words *news);

#endif
