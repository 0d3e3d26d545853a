/* Git's index, for the holder of its lock. Internal to this folder. */
#ifndef TUTOR_PROGRESS_STAGING_H
#define TUTOR_PROGRESS_STAGING_H

#include "tutor/progress/repository.h"

struct staging;

/* NULL if the index is in a form that cannot be read. */
struct staging *staging_open(const struct workspace *workspace);
bool staging_has_conflicts(const struct staging *staging);
/* Follows a committed change, unless the learner has staged a version of their own. */
void staging_follow(struct staging *staging, const struct difference *difference);
/* Replaces the index in one step, once the new one is on the disk. */
bool staging_save(struct staging *staging);
void staging_free(struct staging *staging);

#endif
