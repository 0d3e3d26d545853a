/* Pushing and fetching. */
#include "tutor/progress/remote.h"

#include "grader/base/file.h"
#include "tutor/progress/address.h"
#include "tutor/progress/change.h"
#include "tutor/progress/handed_in.h"
#include "tutor/progress/sign_in.h"

#include <string.h>

static bool is_committed(const struct change *change, const char *path,
                         const struct text *contents) {
    git_tree_entry *entry = NULL;
    git_oid id;
    bool same = change->tree && git_tree_entry_bypath(&entry, change->tree, path) == 0 &&
                git_odb_hash(&id, text_string(contents), contents->length, GIT_OBJECT_BLOB) == 0 &&
                git_oid_equal(&id, git_tree_entry_id(entry));
    git_tree_entry_free(entry);
    return same;
}

static bool put_changes(struct change *change, const struct work *work, size_t *changed,
                        struct error *error) {
    bool done = true;
    *changed += work->is_folder ? change_remove_deleted(change, work) : 0;
    ARRAY_EACH(file, work->files.files) {
        char *path = work_file_path(work, file->name);
        if (done && !is_committed(change, path, &file->contents)) {
            done = change_put(change, path, file->contents.bytes, file->contents.length, error);
            ++*changed;
        }
        free(path);
    }
    return done;
}

bool remote_prepare(struct workspace *workspace, const struct work *works, size_t count,
                    size_t *changed, struct error *error) {
    struct change change;
    bool done = change_begin(workspace, &change, error) &&
                (!change.off_branch ||
                 error_refuse(error,
                              "Nothing was submitted, because %s. `git status` in %s says how to "
                              "get back to your branch.",
                              change.off_branch, workspace->folder));
    for (size_t i = 0; done && i < count; i++)
        done = put_changes(&change, &works[i], changed, error);
    done = done && (!*changed || change_commit(&change, "Submit the latest edits\n", error));
    change_end(&change);
    return done;
}

char *remote_url(struct workspace *workspace, const char *name) {
    git_remote *remote = NULL;
    if (git_remote_lookup(&remote, workspace->repository, name) != 0)
        return NULL;
    char *url =
        text_copy(git_remote_pushurl(remote) ? git_remote_pushurl(remote) : git_remote_url(remote));
    if (url && *url != '/' && !strchr(url, ':'))
        text_replace(&url, workspace_path(workspace, url));
    git_remote_free(remote);
    return url;
}

char *remote_branch(struct workspace *workspace) {
    git_reference *head = NULL;
    char *name = git_repository_head(&head, workspace->repository) == 0
                     ? text_copy(git_reference_shorthand(head))
                     : NULL;
    git_reference_free(head);
    return name;
}

struct session {
    struct sign_in sign_in;
    char *rejection;
};

static int give_credential(git_credential **credential, const char *url, const char *user,
                           unsigned allowed, void *context) {
    struct session *session = context;
    return sign_in_offer(&session->sign_in, credential, url, user, allowed);
}

static int note_update(const char *ref, const char *rejection, void *context) {
    struct session *session = context;
    if (rejection)
        text_replace(&session->rejection, text_format("it refused %s (%s)", ref, rejection));
    return 0;
}

/* repository_start() hides the home folder, where libgit2 looks for .ssh/known_hosts too. A
 * repository that is open by now has its settings, and does not read ~/.gitconfig after all. */
static void trust_as_the_user(git_repository *repository, bool trust) {
    git_config *settings = NULL;
    git_repository_config(&settings, repository);
    git_config_free(settings);
    git_libgit2_opts(GIT_OPT_SET_SEARCH_PATH, GIT_CONFIG_LEVEL_GLOBAL, trust ? NULL : "");
    /* The bundle's libgit2 is Debian's, and would not look where Red Hat keeps certificates. */
    const char *red_hat = "/etc/pki/tls/certs/ca-bundle.crt", *chosen = getenv("GIT_SSL_CAINFO");
    if (trust && (chosen || file_exists(red_hat)))
        git_libgit2_opts(GIT_OPT_SET_SSL_CERT_LOCATIONS, chosen ? chosen : red_hat, NULL);
}

static git_remote_callbacks callbacks_of(struct session *session) {
    return (git_remote_callbacks){.version = GIT_REMOTE_CALLBACKS_VERSION,
                                  .credentials = give_credential,
                                  .push_update_reference = note_update,
                                  .payload = session};
}

/* So that a clone of a new bare repository checks the work out. */
static void point_head(const char *folder, const char *branch) {
    git_repository *bare = NULL;
    if (git_repository_open_bare(&bare, folder) == 0 && git_repository_head_unborn(bare) == 1)
        git_repository_set_head(bare, branch);
    git_repository_free(bare);
}

static bool refuse_push(int status, const char *url, const char *cause, struct error *error) {
    char *shown = address_shown(url);
    if (status == GIT_ENONFASTFORWARD)
        error_refuse(error,
                     "Nothing was submitted: %s has commits that this workspace lacks. If they "
                     "are yours, bring them in with `git pull --no-rebase %s`, and submit again.",
                     shown, shown);
    else
        error_trouble(error,
                      "Cannot submit to %s: %s. Check the address; `git push` from the workspace "
                      "also submits, with all of your git and SSH settings.",
                      shown, cause);
    free(shown);
    return false;
}

bool remote_push(struct workspace *workspace, const char *url, struct error *error) {
    if (*url == '/' && !handed_in_is_bare(url))
        return error_refuse(error,
                            "%s is not a bare git repository. Check the path, make one with "
                            "`git init --bare`, or write a file with `hiptutor submit --file F`.",
                            url);
    git_reference *head = NULL;
    if (git_repository_head(&head, workspace->repository) != 0)
        return repository_trouble(error, "find the branch to submit");
    const char *branch = git_reference_name(head);
    git_oid kept;
    char *specs[2] = {text_format("%s:%s", branch, branch), NULL};
    /* Under a name of its own, since each copy of a workspace has a different one. */
    if (git_reference_name_to_id(&kept, workspace->repository, KEPT_REF) == 0)
        specs[1] = text_format(KEPT_REF ":" KEPT_REF "-%.12s", git_oid_tostr_s(&kept));
    struct session session = {.sign_in.may_ask = true};
    git_push_options options;
    git_push_options_init(&options, GIT_PUSH_OPTIONS_VERSION);
    options.callbacks = callbacks_of(&session);
    options.proxy_opts.type = GIT_PROXY_AUTO;
    git_remote *remote = NULL;
    trust_as_the_user(workspace->repository, true);
    int status = git_remote_create_anonymous(&remote, workspace->repository, url);
    status = status ? status
                    : git_remote_push(remote, &(git_strarray){specs, specs[1] ? 2 : 1}, &options);
    bool done =
        (status == 0 && !session.rejection) ||
        refuse_push(status, url, status ? repository_last_cause() : session.rejection, error);
    trust_as_the_user(workspace->repository, false);
    if (done && *url == '/')
        point_head(url, branch);
    git_remote_free(remote);
    git_reference_free(head);
    free(session.rejection), free(specs[0]), free(specs[1]);
    return done;
}

bool remote_fetch(const char *url, const char *folder, const char *withheld, struct error *error) {
    repository_start();
    char *specs[] = {"+refs/heads/*:refs/heads/*", "+refs/hiptutor/*:refs/hiptutor/*"};
    struct session session = {.sign_in.withheld = withheld};
    git_fetch_options options;
    git_fetch_options_init(&options, GIT_FETCH_OPTIONS_VERSION);
    options.callbacks = callbacks_of(&session);
    options.proxy_opts.type = GIT_PROXY_AUTO;
    options.download_tags = GIT_REMOTE_DOWNLOAD_TAGS_NONE;
    options.prune = GIT_FETCH_PRUNE;
#if REPOSITORY_LIBGIT2_FROM(1, 4, 0) /* older ones never follow a redirect to another host */
    /* libgit2 names the first address when a later host asks. This still allows redirects within
     * the host, as for a renamed repository. */
    if (sign_in_has_token(&session.sign_in, url))
        options.follow_redirects = GIT_REMOTE_REDIRECT_NONE;
#endif
    bool is_new = !file_exists(folder);
    git_repository *repository = NULL;
    git_remote *remote = NULL;
    git_buf branch = {0};
    bool done = (is_new ? git_repository_init(&repository, folder, true)
                        : git_repository_open_bare(&repository, folder)) == 0;
    if (done)
        trust_as_the_user(repository, true);
    done = done && git_remote_create_anonymous(&remote, repository, url) == 0 &&
           git_remote_fetch(remote, &(git_strarray){specs, COUNT_OF(specs)}, &options, NULL) == 0;
    char *shown = address_shown(url);
    if (!done)
        error_trouble(error, "Cannot fetch %s: %s.", shown, repository_last_cause());
    else if (git_remote_default_branch(&branch, remote) == 0)
        git_repository_set_head(repository, branch.ptr);
    if (repository)
        trust_as_the_user(repository, false);
    git_buf_dispose(&branch);
    git_remote_free(remote);
    git_repository_free(repository);
    if (!done && is_new)
        file_remove_tree(folder);
    free(shown);
    return done;
}

bool remote_check_out(const char *repository, const char *folder, struct error *error) {
    git_repository *opened = NULL;
    git_checkout_options options;
    git_checkout_options_init(&options, GIT_CHECKOUT_OPTIONS_VERSION);
    options.checkout_strategy = GIT_CHECKOUT_FORCE | GIT_CHECKOUT_DONT_UPDATE_INDEX;
    options.disable_filters = true;
    options.target_directory = folder;
    bool done = (git_repository_open_bare(&opened, repository) == 0 &&
                 git_checkout_head(opened, &options) == 0) ||
                repository_trouble(error, "read the default branch");
    git_repository_free(opened);
    return done;
}

/* Gives 1 if the file is there already, and less than 0 on failure. */
static int commit_file(git_repository *repository, const char *ref, const char *name,
                       const struct text *contents) {
    git_oid id;
    git_commit *parent = NULL;
    git_tree *before = repository_tree_at_ref(repository, ref), *after = NULL;
    git_treebuilder *builder = NULL;
    git_signature *author = repository_signature(repository);
    if (git_reference_name_to_id(&id, repository, ref) == 0)
        git_commit_lookup(&parent, repository, &id);
    int status =
        git_blob_create_from_buffer(&id, repository, text_string(contents), contents->length);
    status = status ? status : git_treebuilder_new(&builder, repository, before);
    status = status ? status : git_treebuilder_insert(NULL, builder, name, &id, GIT_FILEMODE_BLOB);
    status = status ? status : git_treebuilder_write(&id, builder);
    status = status ? status : before && git_oid_equal(&id, git_tree_id(before));
    status = status ? status : git_tree_lookup(&after, repository, &id);
    status = status ? status
                    : git_commit_create_v(&id, repository, ref, author, author, NULL, name, after,
                                          parent != NULL, parent);
    git_signature_free(author);
    git_treebuilder_free(builder);
    git_tree_free(before), git_tree_free(after);
    git_commit_free(parent);
    return status;
}

bool remote_put_file(const char *url, const char *withheld, const char *branch, const char *name,
                     const struct text *contents, struct error *error) {
    char *scratch = file_make_scratch(error);
    if (!scratch)
        return false;
    char *folder = text_format("%s/remote.git", scratch),
         *ref = text_format("refs/heads/%s", branch);
    struct session session = {.sign_in.withheld = withheld};
    git_repository *repository = NULL;
    git_remote *remote = NULL;
    git_push_options options;
    git_push_options_init(&options, GIT_PUSH_OPTIONS_VERSION);
    options.callbacks = callbacks_of(&session);
    options.proxy_opts.type = GIT_PROXY_AUTO;
#if REPOSITORY_LIBGIT2_FROM(1, 4, 0)
    options.follow_redirects = GIT_REMOTE_REDIRECT_NONE;
#endif
    bool done = remote_fetch(url, folder, withheld, error);
    int status = done ? git_repository_open_bare(&repository, folder) : 1;
    status = status ? status : commit_file(repository, ref, name, contents);
    if (status == 0) {
        trust_as_the_user(repository, true);
        status = git_remote_create_anonymous(&remote, repository, url);
        status = status ? status : git_remote_push(remote, &(git_strarray){&ref, 1}, &options);
        trust_as_the_user(repository, false);
    }
    char *shown = address_shown(url);
    if (status < 0 || session.rejection)
        done = error_trouble(error, "Cannot push to %s: %s.", shown,
                             status < 0 ? repository_last_cause() : session.rejection);
    git_remote_free(remote);
    git_repository_free(repository);
    file_remove_scratch(scratch);
    free(scratch), free(folder), free(ref), free(shown), free(session.rejection);
    return done;
}
