/* Sending a workspace to a git remote, and fetching a student's: a path, or an SSH or HTTPS URL. */
#ifndef TUTOR_PROGRESS_REMOTE_H
#define TUTOR_PROGRESS_REMOTE_H

#include "tutor/progress/workspace.h"

/* Commits those of the files that differ from the last commit, and counts them in *changed. Refuses
 * while the checked-out branch cannot take a commit. */
bool remote_prepare(struct workspace *workspace, const struct work *works, size_t count,
                    size_t *changed, struct error *error);
/* The URL of the remote of that name, or NULL. */
char *remote_url(struct workspace *workspace, const char *name);
/* Pushes the checked-out branch and our own refs. It never overwrites a commit. */
bool remote_push(struct workspace *workspace, const char *url, struct error *error);
/* The checked-out branch's short name, or NULL. */
char *remote_branch(struct workspace *workspace);
/* Brings the bare repository in `folder` up to date with the remote, making it if need be. It never
 * asks for a password. `withheld` is NULL, or why this remote is not to have the user's token. */
bool remote_fetch(const char *url, const char *folder, const char *withheld, struct error *error);
/* Writes the files of a fetched repository's default branch into an empty folder. */
bool remote_check_out(const char *repository, const char *folder, struct error *error);
/* Commits one file at the top of a branch of the remote, which it makes if need be, unless the file
 * is there already. `withheld` is as for remote_fetch(). */
bool remote_put_file(const char *url, const char *withheld, const char *branch, const char *name,
                     const struct text *contents, struct error *error);

#endif
