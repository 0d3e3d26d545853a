/* Reading files out of anyone's repository, with care. Internal to this folder. */
#ifndef TUTOR_PROGRESS_BLOB_H
#define TUTOR_PROGRESS_BLOB_H

#include "grader/base/text.h"
#include "tutor/progress/repository.h"

enum { BLOB_MOST_BYTES = 64 << 20 };

/* Refuses the entry by name. `fault` is a clause: "is damaged". Returns false. */
bool blob_refuse(const git_tree_entry *entry, const char *fault, struct error *error);
/* Adds the entry's bytes to `contents`. Refuses all but a plain file of a sensible size. */
bool blob_read(git_repository *repository, const git_tree_entry *entry, struct text *contents,
               struct error *error);

#endif
