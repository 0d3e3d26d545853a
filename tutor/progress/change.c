/* One commit to a workspace.
 *
 * Moving the branch is the moment when a change happens. Before it, the file `pending` names the
 * new commit; after it come the index and our working files, and `pending` goes last. Whoever finds
 * that file repeats those later steps. Each step is on the disk before the next begins. */
#include "tutor/progress/change.h"

#include "grader/base/file.h"
#include "tutor/progress/lock.h"

#include <dirent.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool write_own_file(const struct workspace *workspace, const struct difference *difference) {
    if (!text_starts_with(difference->path, OWN_FOLDER "/") || strstr(difference->path, "/../") ||
        git_oid_is_zero(&difference->after))
        return true;
    char *path = workspace_path(workspace, difference->path);
    char *folder = file_folder(path);
    git_blob *blob = NULL;
    struct error ignored;
    bool done = git_blob_lookup(&blob, workspace->repository, &difference->after) == 0 &&
                file_make_folder(folder, &ignored) &&
                file_write(path, git_blob_rawcontent(blob), git_blob_rawsize(blob), &ignored) &&
                (git_blob_rawsize(blob) == 0 || repository_sync_file(path));
    git_blob_free(blob);
    free(folder);
    free(path);
    return done;
}

/* The steps after the branch has moved to `id`. They can be repeated. */
static bool settle(const struct workspace *workspace, struct staging *staging, const git_oid *id) {
    git_commit *commit = NULL;
    if (git_commit_lookup(&commit, workspace->repository, id) != 0)
        return false;
    const git_oid *parent = git_commit_parent_id(commit, 0);
    git_tree *before = parent ? repository_tree_of(workspace->repository, parent) : NULL;
    git_tree *after = repository_tree_of(workspace->repository, id);
    difference_list differences = {0};
    repository_compare(before, after, "", &differences);
    bool done = true;
    ARRAY_EACH(difference, differences) {
        staging_follow(staging, difference);
        done = write_own_file(workspace, difference) && done;
    }
    done = staging_save(staging) && done;
    differences_free(&differences);
    git_tree_free(before);
    git_tree_free(after);
    git_commit_free(commit);
    return done;
}

/* False if a change is still pending. */
static bool finish_pending(const struct workspace *workspace) {
    char *path = workspace_local_path(workspace, "pending");
    struct text pending = {0};
    struct error ignored;
    git_oid id, head;
    bool done = true;
    if (file_read(path, GIT_OID_HEXSZ, &pending, &ignored) &&
        git_oid_fromstrn(&id, pending.bytes, pending.length) == 0 &&
        git_reference_name_to_id(&head, workspace->repository, "HEAD") == 0 &&
        git_oid_equal(&id, &head)) {
        struct staging *staging = staging_open(workspace);
        done = staging && settle(workspace, staging, &id);
        staging_free(staging);
    }
    if (done)
        unlink(path);
    text_free(&pending);
    free(path);
    return done;
}

/* Readies the change for the checked-out branch, or says why it cannot go there. */
static const char *claim_branch(struct change *change) {
    git_repository *repository = change->workspace->repository;
    if (!lock_take_index(change->workspace))
        return "git has locked .git/index.lock";
    if (!finish_pending(change->workspace))
        return "git's index cannot be written";
    if (git_repository_state(repository) != GIT_REPOSITORY_STATE_NONE)
        return "git is in the middle of a merge or a rebase";
    change->staging = staging_open(change->workspace);
    if (!change->staging)
        return "git's index is in a form that hiptutor cannot read";
    if (staging_has_conflicts(change->staging))
        return "git has unresolved conflicts";
    git_reference *head = NULL;
    if (git_reference_lookup(&head, repository, "HEAD") == 0)
        change->ref = text_copy(git_reference_symbolic_target(head));
    git_reference_free(head);
    return change->ref ? NULL : "HEAD is detached";
}

static bool find_parent(struct change *change, struct error *error) {
    git_repository *repository = change->workspace->repository;
    git_oid id;
    int found = git_reference_name_to_id(&id, repository, change->ref);
    return found == GIT_ENOTFOUND ||
           (found == 0 && git_commit_lookup(&change->parent, repository, &id) == 0 &&
            git_commit_tree(&change->tree, change->parent) == 0) ||
           repository_trouble(error, "read the workspace's last commit");
}

static bool take_turn(struct workspace *workspace, struct change *change, bool wait,
                      struct error *error) {
    *change = (struct change){.workspace = workspace};
    workspace_write_as_owner(workspace);
    change->lock = lock_take(workspace, "lock", wait, error);
    sigset_t ending;
    sigemptyset(&ending);
    const int signals[] = {SIGHUP, SIGINT, SIGTERM, SIGQUIT, SIGTSTP};
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        sigaddset(&ending, signals[i]);
    pthread_sigmask(SIG_BLOCK, &ending, &change->signals);
    return change->lock >= 0;
}

bool change_begin(struct workspace *workspace, struct change *change, struct error *error) {
    if (!take_turn(workspace, change, true, error))
        return false;
    change->off_branch = claim_branch(change);
    if (change->off_branch)
        change->ref = text_copy(KEPT_REF);
    lock_clear_ref(workspace, change->ref);
    return find_parent(change, error);
}

static void add_update(struct change *change, git_tree_update update) {
    ARRAY_EACH(earlier, change->updates)
        if (strcmp(earlier->path, update.path) == 0) {
            update.path = earlier->path;
            *earlier = update;
            return;
        }
    update.path = text_copy(update.path);
    ARRAY_PUSH(change->updates, update);
}

static void put_object(struct change *change, const char *path, const git_oid *id,
                       git_filemode_t mode) {
    add_update(change, (git_tree_update){GIT_TREE_UPDATE_UPSERT, *id, mode, path});
}

size_t change_remove_deleted(struct change *change, const struct work *work) {
    char *folder = work_path(work), *prefix = text_format("%s/", folder);
    git_tree *committed = repository_subtree(change->tree, folder);
    difference_list files = {0};
    size_t removed = 0;
    repository_compare(NULL, committed, prefix, &files);
    ARRAY_EACH(file, files) {
        char *full = workspace_path(change->workspace, file->path);
        struct stat status;
        if (lstat(full, &status) != 0) {
            add_update(change,
                       (git_tree_update){.action = GIT_TREE_UPDATE_REMOVE, .path = file->path});
            removed++;
        }
        free(full);
    }
    differences_free(&files);
    git_tree_free(committed);
    free(prefix);
    free(folder);
    return removed;
}

bool change_put(struct change *change, const char *path, const char *bytes, size_t length,
                struct error *error) {
    git_oid id;
    if (git_blob_create_from_buffer(&id, change->workspace->repository, bytes ? bytes : "", length))
        return repository_trouble(error, "write to the workspace's repository");
    char *full = workspace_path(change->workspace, path);
    struct stat status;
    bool executable = stat(full, &status) == 0 && (status.st_mode & S_IXUSR);
    free(full);
    put_object(change, path, &id, executable ? GIT_FILEMODE_BLOB_EXECUTABLE : GIT_FILEMODE_BLOB);
    return true;
}

bool change_put_files(struct change *change, const char *path, struct error *error) {
    enum { FILE_LIMIT = 16 << 20 };
    char *full = workspace_path(change->workspace, path);
    struct stat status;
    DIR *listing = NULL;
    struct text contents = {0};
    bool done = true;
    if (lstat(full, &status) == 0 && S_ISREG(status.st_mode))
        done = file_read(full, FILE_LIMIT, &contents, error) &&
               change_put(change, path, contents.bytes, contents.length, error);
    else if (file_is_folder(full) && S_ISDIR(status.st_mode))
        listing = opendir(full);
    for (const struct dirent *entry; done && listing && (entry = readdir(listing));) {
        char *inner = text_format("%s/%s", path, entry->d_name);
        done = entry->d_name[0] == '.' || change_put_files(change, inner, error);
        free(inner);
    }
    if (listing)
        closedir(listing);
    text_free(&contents);
    free(full);
    return done;
}

/* Attempts that went to KEPT_REF join the branch, so that a push or a clone carries them. */
static void adopt_kept(struct change *change) {
    git_tree *root = repository_tree_at_ref(change->workspace->repository, KEPT_REF);
    git_tree *kept = repository_subtree(root, RECORD_FOLDER);
    git_tree *own = kept ? repository_subtree(change->tree, RECORD_FOLDER) : NULL;
    for (size_t i = 0; kept && i < git_tree_entrycount(kept); i++) {
        const char *shelf = git_tree_entry_name(git_tree_entry_byindex(kept, i));
        git_tree *from = repository_subtree(kept, shelf), *to = repository_subtree(own, shelf);
        for (size_t j = 0; from && j < git_tree_entrycount(from); j++) {
            const git_tree_entry *event = git_tree_entry_byindex(from, j);
            char *path = text_format(RECORD_FOLDER "/%s/%s", shelf, git_tree_entry_name(event));
            if (!to || !git_tree_entry_byname(to, git_tree_entry_name(event)))
                put_object(change, path, git_tree_entry_id(event), git_tree_entry_filemode(event));
            free(path);
        }
        git_tree_free(from);
        git_tree_free(to);
    }
    git_tree_free(own);
    git_tree_free(kept);
    git_tree_free(root);
}

static bool mark_format(struct change *change, struct error *error) {
    git_tree *own = repository_subtree(change->tree, OWN_FOLDER);
    char *format = text_format("%d\n", WORKSPACE_FORMAT);
    bool done = (own && git_tree_entry_byname(own, file_name(FORMAT_FILE))) ||
                change_put(change, FORMAT_FILE, format, strlen(format), error);
    free(format);
    git_tree_free(own);
    return done;
}

static bool write_commit(struct change *change, const char *message, git_oid *id) {
    git_repository *repository = change->workspace->repository;
    git_signature *signature = repository_signature(repository);
    const git_commit *parents[] = {change->parent};
    git_oid tree_id;
    git_tree *tree = NULL;
    bool done = signature &&
                git_tree_create_updated(&tree_id, repository, change->tree, change->updates.count,
                                        change->updates.items) == 0 &&
                git_tree_lookup(&tree, repository, &tree_id) == 0 &&
                git_commit_create(id, repository, NULL, signature, signature, NULL, message, tree,
                                  change->parent ? 1 : 0, parents) == 0;
    git_tree_free(tree);
    git_signature_free(signature);
    return done;
}

static bool move_ref(const struct change *change, const git_oid *id) {
    git_reference *moved = NULL;
    const git_oid *expected = change->parent ? git_commit_id(change->parent) : NULL;
    int failed = git_reference_create_matching(&moved, change->workspace->repository, change->ref,
                                               id, expected != NULL, expected, "hiptutor");
    git_reference_free(moved);
    return !failed;
}

static bool announce(const char *pending, const git_oid *id, struct error *error) {
    return file_write(pending, git_oid_tostr_s(id), GIT_OID_HEXSZ, error) &&
           (repository_sync_file(pending) ||
            error_trouble(error, "Cannot write %s: %m. Check the disk's free space.", pending));
}

bool change_commit(struct change *change, const char *message, struct error *error) {
    if (!change->off_branch)
        adopt_kept(change);
    if (!mark_format(change, error))
        return false;
    git_oid id;
    if (!write_commit(change, message, &id))
        return repository_trouble(error, "write to the workspace's repository");
    char *pending = workspace_local_path(change->workspace, "pending");
    bool done = change->off_branch || announce(pending, &id, error);
    done = done && (move_ref(change, &id) || repository_trouble(error, "move the branch"));
    if (!change->off_branch && (!done || settle(change->workspace, change->staging, &id)))
        unlink(pending);
    free(pending);
    return done;
}

void change_end(struct change *change) {
    if (change->lock >= 0) {
        lock_release_index(change->workspace);
        close(change->lock);
    }
    ARRAY_EACH(update, change->updates)
        free((char *)update->path);
    ARRAY_FREE(change->updates);
    staging_free(change->staging);
    git_tree_free(change->tree);
    git_commit_free(change->parent);
    free(change->ref);
    workspace_write_as_self();
    pthread_sigmask(SIG_SETMASK, &change->signals, NULL);
}

void change_recover(struct workspace *workspace) {
    char *pending = workspace_local_path(workspace, "pending");
    char *index_lock = text_format("%sindex.lock", git_repository_path(workspace->repository));
    bool unfinished = file_exists(pending);
    if (unfinished || file_exists(index_lock)) {
        struct change change;
        struct error ignored;
        if (take_turn(workspace, &change, false, &ignored) && unfinished && !claim_branch(&change))
            lock_clear_ref(workspace, change.ref);
        change_end(&change);
    }
    free(index_lock);
    free(pending);
}
