/* A repository as one file, in the format of `git bundle`. */
#ifndef TUTOR_PROGRESS_BUNDLE_H
#define TUTOR_PROGRESS_BUNDLE_H

#include "tutor/progress/workspace.h"

/* By its first line, whatever it is called. */
bool bundle_is(const char *path);
/* HEAD, the branches and our own refs, with all their history. */
bool bundle_write(struct workspace *workspace, const char *path, struct error *error);
/* Makes a bare repository in `folder`. On failure the message is a clause: "it is damaged". */
bool bundle_unpack(const char *path, const char *folder, struct error *error);

#endif
