/* A learner's workspace: a git repository of exercises. docs/formats.md gives its layout. */
#ifndef TUTOR_PROGRESS_WORKSPACE_H
#define TUTOR_PROGRESS_WORKSPACE_H

#include "grader/source/snapshot.h"

struct workspace;

/* One exercise's files. Their names start at exercises/, or for a folder at exercises/ID/. */
struct work {
    const char *id;
    bool is_folder;
    struct snapshot files;
};

/* Where the exercise lies in a workspace: "exercises/ID.cpp" or "exercises/ID". */
char *work_path(const struct work *work);
/* Where one of its files lies. */
char *work_file_path(const struct work *work, const char *name);

/* The workspace around the current folder, or else the usual one, which may not exist yet. */
char *workspace_locate(void);
bool workspace_exists(const char *folder);
/* Whether the folder belongs to the user. Another's workspace is only read, and its settings are
 * never used. */
bool workspace_is_own(const char *folder);
/* Between these two, root makes files as the workspace's owner, who could not otherwise change
 * them. They do nothing for other users. */
void workspace_write_as_owner(const struct workspace *workspace);
void workspace_write_as_self(void);
/* Whether a workspace can be made there without mixing with the user's other files. */
bool workspace_place_is_free(const char *folder);

/* Opens it, finishing whatever a killed writer left undone. Refuses a newer format untouched. */
struct workspace *workspace_open(const char *folder, struct error *error);
/* Opens it, first making what is missing of the folder and the repository. */
struct workspace *workspace_create(const char *folder, struct error *error);
void workspace_close(struct workspace *workspace);

const char *workspace_folder(const struct workspace *workspace);
char *workspace_path(const struct workspace *workspace, const char *relative);
/* The full path of one of the exercise's files, or with NULL of the exercise itself. */
char *workspace_work_path(const struct workspace *workspace, const struct work *work,
                          const char *name);
/* A place for what belongs to this copy alone, and is never committed. */
char *workspace_local_path(const struct workspace *workspace, const char *name);

/* Brings in the templates that the workspace has not had yet, in one commit. A file is replaced
 * only if it is still an earlier template, byte for byte. The commit also holds any note of the
 * course that is due. */
bool workspace_provide(struct workspace *workspace, const struct work *templates, size_t count,
                       struct error *error);

/* Waits for any other process that has called this, and gives a descriptor to close; or -1. It lets
 * a caller look at the history and add to it in one go. */
int workspace_take_turn(const struct workspace *workspace);

/* Packs the repository if it has grown enough to need it. That takes a moment, so call it after
 * the learner has their answer. A failure loses nothing. */
void workspace_pack(struct workspace *workspace);

#endif
