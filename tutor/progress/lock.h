/* The locks of a workspace: our own, and git's. Internal to this folder. */
#ifndef TUTOR_PROGRESS_LOCK_H
#define TUTOR_PROGRESS_LOCK_H

#include "tutor/progress/workspace.h"

/* Takes our lock of that name, which ends with the process. Gives a descriptor to close, or -1. */
int lock_take(const struct workspace *workspace, const char *name, bool wait, struct error *error);

/* These are for the holder of the writers' lock. */

/* Takes git's lock on its index. False if a git command holds it. */
bool lock_take_index(const struct workspace *workspace);
/* Lets go of it, if it is ours or a killed hiptutor's. */
void lock_release_index(const struct workspace *workspace);
/* Removes a lock on the ref that is too old to be a living writer's. */
void lock_clear_ref(const struct workspace *workspace, const char *ref);

#endif
