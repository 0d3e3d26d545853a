/* Damage to a workspace's repository. A power cut or a full disk leaves git's newest files empty.
 */
#ifndef TUTOR_PROGRESS_REPAIR_H
#define TUTOR_PROGRESS_REPAIR_H

#include "grader/base/error.h"

/* After a failure: if the workspace in that folder is damaged, the error says so instead. */
void repair_name_damage(const char *folder, struct error *error);
/* Mends what it can from the working files and the reflog, and deletes nothing. `*done` becomes
 * NULL if there was no damage, and otherwise a sentence for the caller to free. */
bool repair_workspace(const char *folder, char **done, struct error *error);

#endif
