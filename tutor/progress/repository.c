/* Opening repositories, and finding one's way in their trees. */
#include "tutor/progress/repository.h"

#include "grader/base/file.h"

#include <fcntl.h>
#include <git2/sys/odb_backend.h>
#include <git2/sys/repository.h>
#include <pthread.h>
#include <pwd.h>
#include <string.h>
#include <unistd.h>

static void start(void) {
    git_libgit2_init();
    /* An unreadable home or a faulty ~/.gitconfig would stop every repository from opening. */
    const git_config_level_t levels[] = {GIT_CONFIG_LEVEL_SYSTEM, GIT_CONFIG_LEVEL_XDG,
                                         GIT_CONFIG_LEVEL_GLOBAL};
    for (size_t i = 0; i < COUNT_OF(levels); i++)
        git_libgit2_opts(GIT_OPT_SET_SEARCH_PATH, levels[i], "");
#if REPOSITORY_LIBGIT2_FROM(1, 4, 3) || (REPOSITORY_LIBGIT2_FROM(1, 3, 1) && LIBGIT2_VER_MINOR == 3)
    /* That check guards against commands in a repository's settings, and we run none. */
    git_libgit2_opts(GIT_OPT_SET_OWNER_VALIDATION, 0);
#endif
    /* zlib's checksum already notices damage, and hashing doubles the cost of reading. */
    git_libgit2_opts(GIT_OPT_ENABLE_STRICT_HASH_VERIFICATION, 0);
}

void repository_start(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start);
}

void repository_write_durably(void) {
    git_libgit2_opts(GIT_OPT_ENABLE_FSYNC_GITDIR, 1);
}

bool repository_sync_file(const char *path) {
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    bool done = fd >= 0 && fsync(fd) == 0;
    if (fd >= 0)
        close(fd);
    return done;
}

const char *repository_last_cause(void) {
    const git_error *last = git_error_last();
    return last ? last->message : "git gave no reason";
}

bool repository_trouble(struct error *error, const char *what) {
    return error_trouble(error,
                         "Cannot %s: %s. Check the workspace's permissions and the free space on "
                         "its disk.",
                         what, repository_last_cause());
}

/* From version 1.7, libgit2 reads a repository's settings in order to open it. So we open a scratch
 * folder instead, which has no settings, and links to the repository's objects and references. It
 * is needed for as long as the repository, so it is kept as an empty backend of the object
 * database, which removes it when it is freed. */
struct stand_in {
    git_odb_backend backend;
    char *folder;
};

static void free_stand_in(git_odb_backend *backend) {
    struct stand_in *stand_in = (struct stand_in *)backend;
    if (stand_in->folder)
        file_remove_scratch(stand_in->folder);
    free(stand_in->folder);
    free(stand_in);
}

static int list_no_objects(git_odb_backend *backend, git_odb_foreach_cb callback, void *payload) {
    (void)backend, (void)callback, (void)payload;
    return 0;
}

static bool link_parts(const char *repository, const char *scratch) {
    static const char *const parts[] = {"HEAD", "objects", "refs", "packed-refs"};
    char *real = realpath(repository, NULL);
    bool done = real != NULL;
    for (size_t i = 0; done && i < COUNT_OF(parts); i++) {
        char *target = text_format("%s/%s", real, parts[i]);
        char *link = text_format("%s/%s", scratch, parts[i]);
        done = symlink(target, link) == 0;
        free(link);
        free(target);
    }
    free(real);
    return done;
}

/* libgit2's own object database would follow objects/info/alternates to any other repository. */
static bool add_own_objects(git_odb *odb, const char *folder) {
    char *objects = text_format("%s/objects", folder);
    git_odb_backend *packed, *loose;
    bool done = git_odb_backend_pack(&packed, objects) == 0 &&
                git_odb_add_backend(odb, packed, 2) == 0 &&
                git_odb_backend_loose(&loose, objects, -1, 0, 0, 0) == 0 &&
                git_odb_add_backend(odb, loose, 1) == 0;
    free(objects);
    return done;
}

git_repository *repository_open_foreign(const char *path, struct error *error) {
    repository_start();
    struct stand_in *stand_in = NEW(struct stand_in);
    *stand_in = (struct stand_in){
        {.version = GIT_ODB_BACKEND_VERSION, .foreach = list_no_objects, .free = free_stand_in},
        file_make_scratch(error)};
    git_odb *odb = NULL;
    if (!stand_in->folder || git_odb_new(&odb) != 0 ||
        git_odb_add_backend(odb, &stand_in->backend, 0) != 0) {
        if (stand_in->folder)
            repository_trouble(error, "open a repository");
        free_stand_in(&stand_in->backend);
        git_odb_free(odb);
        return NULL;
    }
    char *inner = text_format("%s/.git", path);
    const char *folder = file_is_folder(inner) ? inner : path;
    git_repository *repository = NULL;
    bool done = link_parts(folder, stand_in->folder) &&
                git_repository_open_bare(&repository, stand_in->folder) == 0 &&
                add_own_objects(odb, folder) && git_repository_set_odb(repository, odb) == 0;
    if (!done) {
        if (file_exists(folder) && access(folder, R_OK | X_OK) != 0)
            error_refuse(error, "You may not read %s. Ask its owner for permission.", folder);
        else
            error_refuse(error, "%s is not a git repository. Name a workspace or a clone of one.",
                         path);
        git_repository_free(repository);
        repository = NULL;
    }
    git_odb_free(odb);
    free(inner);
    return repository;
}

bool repository_ref_holds_history(const char *ref) {
    return text_starts_with(ref, "refs/heads/") || text_starts_with(ref, "refs/hiptutor/");
}

bool repository_accepts_format(const char *text, const char *where, struct error *error) {
    long format = strtol(text, NULL, 10);
    if (format < 1)
        return error_refuse(error,
                            "%s/" FORMAT_FILE " does not hold a format number. Bring it back with "
                            "`git checkout -- " FORMAT_FILE "`.",
                            where);
    if (format > WORKSPACE_FORMAT)
        return error_refuse(error,
                            "%s has workspace format %ld, which is newer than this hiptutor's "
                            "format %d. Nothing was changed. Use a newer hiptutor.",
                            where, format, WORKSPACE_FORMAT);
    return true;
}

/* Takes `path` over. A file that is missing or faulty is left out. */
static void add_settings(git_config *config, char *path, git_config_level_t level,
                         git_repository *repository) {
    if (access(path, R_OK) == 0)
        git_config_add_file_ondisk(config, path, level, repository, 0);
    free(path);
}

git_signature *repository_signature(git_repository *repository) {
    const char *home = getenv("HOME") ? getenv("HOME") : "", *xdg = getenv("XDG_CONFIG_HOME");
    git_buf name = {0}, email = {0};
    git_config *config = NULL;
    if (git_config_new(&config) == 0) {
        add_settings(config,
                     xdg && *xdg ? text_format("%s/git/config", xdg)
                                 : text_format("%s/.config/git/config", home),
                     GIT_CONFIG_LEVEL_XDG, repository);
        add_settings(config, text_format("%s/.gitconfig", home), GIT_CONFIG_LEVEL_GLOBAL,
                     repository);
        add_settings(config, text_format("%sconfig", git_repository_commondir(repository)),
                     GIT_CONFIG_LEVEL_LOCAL, repository);
        git_config_get_string_buf(&name, config, "user.name");
        git_config_get_string_buf(&email, config, "user.email");
    }
    const struct passwd *user = getpwuid(getuid());
    const char *login = user ? user->pw_name : "learner";
    char *address = text_format("%s@localhost", login);
    git_signature *signature = NULL;
    const char *who = name.size ? name.ptr : login;
    if (git_signature_now(&signature, who, email.size ? email.ptr : address) != 0)
        git_signature_now(&signature, "learner", "learner@localhost");
    free(address);
    git_buf_dispose(&name);
    git_buf_dispose(&email);
    git_config_free(config);
    return signature;
}

git_tree *repository_tree_of(git_repository *repository, const git_oid *commit) {
    git_commit *found = NULL;
    git_tree *tree = NULL;
    if (git_commit_lookup(&found, repository, commit) == 0)
        git_commit_tree(&tree, found);
    git_commit_free(found);
    return tree;
}

git_tree *repository_tree_at_ref(git_repository *repository, const char *ref) {
    git_oid commit;
    if (git_reference_name_to_id(&commit, repository, ref) != 0)
        return NULL;
    return repository_tree_of(repository, &commit);
}

static git_tree *tree_of_entry(const git_tree *parent, const git_tree_entry *entry) {
    git_tree *tree = NULL;
    if (entry && git_tree_entry_type(entry) == GIT_OBJECT_TREE)
        git_tree_lookup(&tree, git_tree_owner(parent), git_tree_entry_id(entry));
    return tree;
}

git_tree *repository_subtree(const git_tree *root, const char *path) {
    git_tree_entry *entry = NULL;
    if (!root || git_tree_entry_bypath(&entry, root, path) != 0)
        return NULL;
    git_tree *tree = tree_of_entry(root, entry);
    git_tree_entry_free(entry);
    return tree;
}

static bool is_blob(const git_tree_entry *entry) {
    return entry && git_tree_entry_type(entry) == GIT_OBJECT_BLOB;
}

static void compare_entry(const git_tree *before, const git_tree *after, const char *prefix,
                          const char *name, difference_list *differences) {
    const git_tree_entry *old = before ? git_tree_entry_byname(before, name) : NULL;
    const git_tree_entry *new = after ? git_tree_entry_byname(after, name) : NULL;
    if (old && new &&git_oid_equal(git_tree_entry_id(old), git_tree_entry_id(new)) &&
        git_tree_entry_filemode(old) == git_tree_entry_filemode(new))
        return;
    if (is_blob(old) || is_blob(new)) {
        struct difference difference = {.path = text_format("%s%s", prefix, name)};
        if (is_blob(old))
            difference.before = *git_tree_entry_id(old);
        if (is_blob(new)) {
            difference.after = *git_tree_entry_id(new);
            difference.mode = git_tree_entry_filemode(new);
        }
        ARRAY_PUSH(*differences, difference);
    }
    git_tree *old_folder = tree_of_entry(before, old), *new_folder = tree_of_entry(after, new);
    char *inner = text_format("%s%s/", prefix, name);
    repository_compare(old_folder, new_folder, inner, differences);
    free(inner);
    git_tree_free(old_folder);
    git_tree_free(new_folder);
}

void repository_compare(const git_tree *before, const git_tree *after, const char *prefix,
                        difference_list *differences) {
    for (size_t i = 0; after && i < git_tree_entrycount(after); i++)
        compare_entry(before, after, prefix, git_tree_entry_name(git_tree_entry_byindex(after, i)),
                      differences);
    for (size_t i = 0; before && i < git_tree_entrycount(before); i++) {
        const char *name = git_tree_entry_name(git_tree_entry_byindex(before, i));
        if (!after || !git_tree_entry_byname(after, name))
            compare_entry(before, after, prefix, name, differences);
    }
}

void differences_free(difference_list *differences) {
    ARRAY_EACH(difference, *differences)
        free(difference->path);
    ARRAY_FREE(*differences);
}
