/* Bringing new and changed templates into a workspace.
 *
 * For each template that a workspace has been given there is an empty file in ISSUED_FOLDER, named
 * by a hash of the template's path and text. Two machines can add such files without conflict. */
#include "tutor/progress/workspace.h"

#include "grader/base/file.h"
#include "tutor/progress/change.h"
#include "tutor/progress/course_note.h"

#include <string.h>
#include <sys/stat.h>

#define ISSUED_FOLDER OWN_FOLDER "/issued"

enum { FILE_LIMIT = 16 << 20, MARK_LENGTH = 20 };

struct mark {
    char name[MARK_LENGTH + 1];
};

static struct mark mark_of(const char *path, const struct text *contents) {
    struct text both = {0};
    text_add_format(&both, "%s\n", path);
    text_add_bytes(&both, contents->bytes, contents->length);
    git_oid id;
    git_odb_hash(&id, both.bytes, both.length, GIT_OBJECT_BLOB);
    text_free(&both);
    struct mark mark;
    git_oid_tostr(mark.name, sizeof mark.name, &id);
    return mark;
}

static bool was_issued(const git_tree *issued, const char *path, const struct text *contents) {
    return issued && git_tree_entry_byname(issued, mark_of(path, contents).name);
}

static bool all_were_issued(const git_tree *root, const struct work *templates, size_t count) {
    git_tree *issued = repository_subtree(root, ISSUED_FOLDER);
    bool all = root != NULL;
    for (size_t i = 0; all && i < count; i++)
        ARRAY_EACH(file, templates[i].files.files) {
            char *path = work_file_path(&templates[i], file->name);
            all = all && was_issued(issued, path, &file->contents);
            free(path);
        }
    git_tree_free(issued);
    return all;
}

static bool is_learners(const char *full, const git_tree *issued, const char *path,
                        const struct text *template) {
    struct stat status;
    if (lstat(full, &status) != 0)
        return false;
    struct text now = {0};
    struct error ignored;
    bool ours = S_ISREG(status.st_mode) && file_read(full, FILE_LIMIT, &now, &ignored) &&
                (was_issued(issued, path, &now) ||
                 strcmp(mark_of(path, &now).name, mark_of(path, template).name) == 0);
    text_free(&now);
    return !ours;
}

static bool issue(struct change *change, const git_tree *issued, const char *path,
                  const struct text *contents, struct error *error) {
    if (was_issued(issued, path, contents))
        return true;
    char *full = workspace_path(change->workspace, path);
    char *folder = file_folder(full);
    char *mark = text_format(ISSUED_FOLDER "/%s", mark_of(path, contents).name);
    bool done = is_learners(full, issued, path, contents) ||
                (file_make_folder(folder, error) &&
                 file_write(full, contents->bytes, contents->length, error) &&
                 change_put(change, path, contents->bytes, contents->length, error));
    done = done && change_put(change, mark, "", 0, error);
    free(mark), free(folder), free(full);
    return done;
}

static bool lay_foundations(struct change *change, struct error *error) {
    static const char ignored[] = ".hiptutor-draft-*\na.out\n*.o\n*.mod\nbuild/\n*~\n.*.sw?\n";
    char *path = workspace_path(change->workspace, ".gitignore");
    bool done =
        file_exists(path) || (file_write(path, ignored, strlen(ignored), error) &&
                              change_put(change, ".gitignore", ignored, strlen(ignored), error));
    free(path);
    /* A workspace that was copied without its .git still has its history, as plain files. */
    return done && (change->tree || (change_put_files(change, ".gitignore", error) &&
                                     change_put_files(change, OWN_FOLDER, error)));
}

static bool issue_all(struct change *change, const struct work *templates, size_t count,
                      struct error *error) {
    git_tree *issued = repository_subtree(change->tree, ISSUED_FOLDER);
    bool done = issued || lay_foundations(change, error);
    for (size_t i = 0; i < count; i++)
        ARRAY_EACH(file, templates[i].files.files) {
            char *path = work_file_path(&templates[i], file->name);
            done = done && issue(change, issued, path, &file->contents, error);
            free(path);
        }
    const char *message = !issued ? FIRST_MESSAGE
                          : all_were_issued(change->tree, templates, count)
                              ? "Note which course this is\n"
                              : "Bring in new and changed exercises\n";
    git_tree_free(issued);
    return done && course_note_put(change, error) && change_commit(change, message, error);
}

static bool is_current(const struct workspace *workspace, const git_tree *root,
                       const struct work *templates, size_t count) {
    return all_were_issued(root, templates, count) && !course_note_is_due(workspace, root);
}

bool workspace_provide(struct workspace *workspace, const struct work *templates, size_t count,
                       struct error *error) {
    git_tree *head = repository_tree_at_ref(workspace->repository, "HEAD");
    bool current = is_current(workspace, head, templates, count);
    bool only_note = !current && all_were_issued(head, templates, count);
    git_tree_free(head);
    if (current)
        return true;
    struct change change;
    bool done = change_begin(workspace, &change, error);
    /* Uncommitted files would be in the way of the learner's next merge or checkout. */
    if (done && change.off_branch && !only_note)
        done = error_refuse(error, "New exercises cannot be added to %s while %s.",
                            workspace->folder, change.off_branch);
    done = done && (change.off_branch || is_current(workspace, change.tree, templates, count) ||
                    issue_all(&change, templates, count, error));
    change_end(&change);
    return done;
}
