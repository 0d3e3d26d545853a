/* One commit to a workspace, made so that neither a crash, another writer nor the learner's own use
 * of git can lose anything. Internal to this folder. */
#ifndef TUTOR_PROGRESS_CHANGE_H
#define TUTOR_PROGRESS_CHANGE_H

#include "tutor/progress/staging.h"
#include "tutor/progress/workspace.h"

#include <signal.h>

struct change {
    struct workspace *workspace;
    const char *off_branch; /* NULL, or why it goes to KEPT_REF: "HEAD is detached" */
    git_tree *tree;         /* what it builds on; NULL before the first commit */

    char *ref;
    git_commit *parent;
    struct staging *staging; /* while we hold git's lock on it */
    ARRAY(git_tree_update) updates;
    int lock;
    sigset_t signals;
};

/* Waits for other writers, and holds back the signals that end a program. Call change_end()
 * whatever it returns. */
bool change_begin(struct workspace *workspace, struct change *change, struct error *error);
/* Sets a file's contents in the commit. A later call for the same path replaces an earlier one. */
bool change_put(struct change *change, const char *path, const char *bytes, size_t length,
                struct error *error);
/* The same for the working file at that path, or for all below it. */
bool change_put_files(struct change *change, const char *path, struct error *error);
/* Removes the committed files of a folder exercise that the learner has deleted. Gives how many. */
size_t change_remove_deleted(struct change *change, const struct work *work);
/* Commits, and brings git's index and the files under OWN_FOLDER into line. It writes no other
 * file, and keeps whatever the learner has staged. */
bool change_commit(struct change *change, const char *message, struct error *error);
void change_end(struct change *change);

/* Finishes the change of a writer that was killed, if there is one and we may write. */
void change_recover(struct workspace *workspace);

#endif
