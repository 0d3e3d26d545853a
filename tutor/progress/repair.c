/* Finding empty files in a repository, and building it up again without them.
 *
 * Every entry of the record is also a working file. So the branch can go back to its last whole
 * commit, and one more commit brings in all that came after. */
#include "tutor/progress/repair.h"

#include "grader/base/file.h"
#include "grader/base/words.h"
#include "tutor/progress/change.h"

#include <errno.h>
#include <glob.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

#define DAMAGED_FOLDER ".git/hiptutor/damaged"

/* Relative to the workspace. */
static struct words empty_files(const char *folder) {
    static const char *const patterns[] = {"HEAD", "index", "refs/heads/*", "refs/hiptutor/*",
                                           "objects/?\?/*"};
    struct words found = {0};
    struct text escaped = {0};
    for (const char *at = folder; *at; at++)
        text_add_format(&escaped, "%s%c", strchr("*?[\\", *at) ? "\\" : "", *at);
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        char *pattern = text_format("%s/.git/%s", text_string(&escaped), patterns[i]);
        glob_t matches = {0};
        glob(pattern, 0, NULL, &matches);
        for (size_t j = 0; j < matches.gl_pathc; j++) {
            const char *path = matches.gl_pathv[j];
            struct stat status;
            if (lstat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size == 0 &&
                !text_ends_with(path, ".lock") && !text_starts_with(file_name(path), "tmp_"))
                words_add(&found, strstr(path + strlen(folder), ".git/"));
        }
        globfree(&matches);
        free(pattern);
    }
    text_free(&escaped);
    return found;
}

void repair_name_damage(const char *folder, struct error *error) {
    struct words empty = empty_files(folder);
    if (empty.count)
        error_trouble(error,
                      "The workspace %s is damaged: %s is empty%s, as a power cut or a full disk "
                      "can leave it. `hiptutor -C %s doctor` repairs it, and deletes nothing.",
                      folder, empty.items[0], empty.count > 1 ? " (and so are others)" : "",
                      folder);
    words_free(&empty);
}

static bool set_aside(const char *folder, const struct words *empty, struct error *error) {
    bool done = true;
    ARRAY_EACH(name, *empty) {
        char *from = text_format("%s/%s", folder, *name);
        char *to = text_format("%s/" DAMAGED_FOLDER "/%lld/%s", folder, (long long)time(NULL),
                               strchr(*name, '/') + 1);
        char *parent = file_folder(to);
        done = done && file_make_folder(parent, error) &&
               (rename(from, to) == 0 ||
                error_trouble(error, "Cannot move %s: %s.", from, strerror(errno)));
        if (done && strcmp(*name, ".git/HEAD") == 0)
            done =
                file_write(from, "ref: refs/heads/main\n", strlen("ref: refs/heads/main\n"), error);
        free(parent), free(to), free(from);
    }
    return done;
}

/* What it shares with `known`, a whole tree or NULL, is not looked at again. */
static bool tree_is_whole(git_repository *repository, git_odb *odb, const git_oid *id,
                          const git_tree *known) {
    git_tree *tree = NULL;
    bool whole = git_tree_lookup(&tree, repository, id) == 0;
    for (size_t i = 0; whole && i < git_tree_entrycount(tree); i++) {
        const git_tree_entry *entry = git_tree_entry_byindex(tree, i);
        const git_tree_entry *old =
            known ? git_tree_entry_byname(known, git_tree_entry_name(entry)) : NULL;
        if (old && git_oid_equal(git_tree_entry_id(old), git_tree_entry_id(entry)))
            continue;
        git_tree *inner = repository_subtree(known, git_tree_entry_name(entry));
        if (git_tree_entry_type(entry) == GIT_OBJECT_TREE)
            whole = tree_is_whole(repository, odb, git_tree_entry_id(entry), inner);
        else if (git_tree_entry_type(entry) == GIT_OBJECT_BLOB)
            whole = git_odb_exists(odb, git_tree_entry_id(entry));
        git_tree_free(inner);
    }
    git_tree_free(tree);
    return whole;
}

/* The last commit in the reflog before any that lacks an object. Zero if there is none. */
static git_oid last_whole_commit(git_repository *repository, const char *ref, git_oid *newest) {
    git_oid last = {0};
    git_reflog *log = NULL;
    git_odb *odb = NULL;
    git_tree *known = NULL;
    bool whole =
        git_repository_odb(&odb, repository) == 0 && git_reflog_read(&log, repository, ref) == 0;
    size_t count = whole ? git_reflog_entrycount(log) : 0;
    if (git_reference_name_to_id(newest, repository, ref) != 0)
        *newest = count ? *git_reflog_entry_id_new(git_reflog_entry_byindex(log, 0)) : last;
    for (size_t i = count + 1; whole && i-- > 0;) {
        const git_oid *id =
            i ? git_reflog_entry_id_new(git_reflog_entry_byindex(log, i - 1)) : newest;
        git_commit *commit = NULL;
        whole = git_commit_lookup(&commit, repository, id) == 0 &&
                tree_is_whole(repository, odb, git_commit_tree_id(commit), known);
        git_commit_free(commit);
        if (whole) {
            last = *id;
            git_tree_free(known);
            known = repository_tree_of(repository, id);
        }
    }
    git_tree_free(known);
    git_reflog_free(log);
    git_odb_free(odb);
    return last;
}

/* A ref with no whole commit is set aside like an empty one. */
static bool mend_ref(const struct workspace *workspace, const char *ref, struct error *error) {
    git_oid newest, whole = last_whole_commit(workspace->repository, ref, &newest);
    git_reference *moved = NULL;
    struct words file = {0};
    words_add_format(&file, ".git/%s", ref);
    char *path = workspace_path(workspace, file.items[0]);
    bool done = git_oid_is_zero(&whole)
                    ? !file_exists(path) || set_aside(workspace->folder, &file, error)
                    : git_reference_create(&moved, workspace->repository, ref, &whole, true,
                                           "hiptutor: repair") == 0 ||
                          repository_trouble(error, "move the branch");
    git_reference_free(moved);
    words_free(&file);
    free(path);
    return done;
}

/* Writes the working files as objects again, so that fewer commits lack one. */
static bool restore_blobs(struct workspace *workspace, struct error *error) {
    struct change unused = {.workspace = workspace};
    bool done = change_put_files(&unused, OWN_FOLDER, error) &&
                change_put_files(&unused, ".gitignore", error) &&
                change_put_files(&unused, "exercises", error);
    ARRAY_EACH(update, unused.updates)
        free((char *)update->path);
    ARRAY_FREE(unused.updates);
    return done;
}

static bool reset_index(git_repository *repository, struct error *error) {
    git_tree *tree = repository_tree_at_ref(repository, "HEAD");
    git_index *index = NULL;
    bool done = (git_repository_index(&index, repository) == 0 &&
                 (tree ? git_index_read_tree(index, tree) : git_index_clear(index)) == 0 &&
                 git_index_write(index) == 0) ||
                repository_trouble(error, "write git's index");
    git_index_free(index);
    git_tree_free(tree);
    return done;
}

static bool commit_files(struct workspace *workspace, struct error *error) {
    struct change change;
    bool done = change_begin(workspace, &change, error) &&
                change_put_files(&change, OWN_FOLDER, error) &&
                change_put_files(&change, ".gitignore", error) &&
                change_put_files(&change, "exercises", error) &&
                change_commit(&change, "Repair the repository from the working files\n", error);
    change_end(&change);
    return done;
}

static bool rebuild(struct workspace *workspace, struct error *error) {
    git_reference *head = NULL;
    git_reference_lookup(&head, workspace->repository, "HEAD");
    const char *branch = head ? git_reference_symbolic_target(head) : NULL;
    bool done = restore_blobs(workspace, error) &&
                (!branch || mend_ref(workspace, branch, error)) &&
                mend_ref(workspace, KEPT_REF, error) && reset_index(workspace->repository, error) &&
                commit_files(workspace, error);
    git_reference_free(head);
    return done;
}

bool repair_workspace(const char *folder, char **done, struct error *error) {
    struct words empty = empty_files(folder);
    struct workspace *workspace = NULL;
    bool repaired =
        !empty.count || (set_aside(folder, &empty, error) &&
                         (workspace = workspace_open(folder, error)) && rebuild(workspace, error));
    *done =
        empty.count && repaired
            ? text_format(
                  "Repaired %s from its working files and git's reflog. %zu empty file%s, such as "
                  "%s, moved to " DAMAGED_FOLDER ".",
                  folder, empty.count, empty.count == 1 ? "" : "s", empty.items[0])
            : NULL;
    workspace_close(workspace);
    words_free(&empty);
    return repaired;
}
