/* Finding, making and opening a workspace. */
#include "tutor/progress/workspace.h"

#include "grader/base/file.h"
#include "grader/base/random.h"
#include "tutor/progress/change.h"

#include <dirent.h>
#include <errno.h>
#include <pwd.h>
#include <stdio.h>
#include <string.h>
#include <sys/fsuid.h>
#include <sys/stat.h>
#include <unistd.h>

#define DRAFT_PREFIX ".hiptutor-draft-"

static bool holds(const char *folder, const char *name) {
    char *path = text_format("%s/%s", folder, name);
    bool found = file_exists(path);
    free(path);
    return found;
}

bool workspace_exists(const char *folder) {
    /* The second mark lasts when the learner checks out a commit without the first. */
    return holds(folder, FORMAT_FILE) || holds(folder, ".git/hiptutor");
}

bool workspace_place_is_free(const char *folder) {
    DIR *listing = opendir(folder);
    if (!listing)
        return errno == ENOENT;
    bool empty = true;
    for (const struct dirent *entry; empty && (entry = readdir(listing));)
        empty = strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0 ||
                text_starts_with(entry->d_name, DRAFT_PREFIX);
    closedir(listing);
    return empty;
}

static char *usual_folder(void) {
    const char *home = getenv("HOME");
    const struct passwd *user = home && *home ? NULL : getpwuid(getuid());
    if (!home || !*home)
        home = user ? user->pw_dir : ".";
    char *usual = text_format("%s/hiptutor", home);
    char *second = text_format("%s-workspace", usual);
    /* ~/hiptutor is also just where a clone of hiptutor's own source lands. */
    bool taken = !workspace_place_is_free(usual) || workspace_exists(second);
    bool use_second = taken && !workspace_exists(usual);
    free(use_second ? usual : second);
    return use_second ? second : usual;
}

char *workspace_locate(void) {
    char *folder = getcwd(NULL, 0);
    for (char *slash; folder && (slash = strrchr(folder, '/')); *slash = '\0')
        if (workspace_exists(folder))
            return folder;
    free(folder);
    return usual_folder();
}

static bool format_is_known(const char *folder, struct error *error) {
    enum { FORMAT_LIMIT = 4096 };
    char *path = text_format("%s/" FORMAT_FILE, folder);
    struct text format = {0};
    bool known =
        !file_exists(path) || (file_read(path, FORMAT_LIMIT, &format, error) &&
                               repository_accepts_format(text_string(&format), folder, error));
    text_free(&format);
    free(path);
    return known;
}

static struct workspace *open_repository(const char *folder, struct error *error) {
    repository_start();
    repository_write_durably();
    struct workspace *workspace = NEW(struct workspace);
    workspace->folder = realpath(folder, NULL);
    if (!workspace->folder || !holds(folder, ".git")) {
        error_refuse(error,
                     "The workspace %s has lost its .git folder. `hiptutor init %s` makes a new "
                     "one, and keeps your files and your record.",
                     folder, folder);
    } else if (git_repository_open_ext(&workspace->repository, workspace->folder,
                                       GIT_REPOSITORY_OPEN_NO_SEARCH, NULL) != 0) {
        char *what = text_format("open the repository in %s", folder);
        repository_trouble(error, what);
        free(what);
    } else {
        char *local = workspace_local_path(workspace, "");
        workspace_write_as_owner(workspace);
        mkdir(local, 0777); /* a clone has none */
        workspace_write_as_self();
        free(local);
        change_recover(workspace);
        return workspace;
    }
    workspace_close(workspace);
    return NULL;
}

struct workspace *workspace_open(const char *folder, struct error *error) {
    if (!workspace_exists(folder)) {
        error_refuse(error, "There is no workspace at %s. Make one with `hiptutor init %s`.",
                     folder, folder);
        return NULL;
    }
    return format_is_known(folder, error) ? open_repository(folder, error) : NULL;
}

/* Made aside and then renamed, so that a crash or a second maker never meets half a repository. */
static bool make_repository(const char *folder, struct error *error) {
    repository_start();
    char *draft = text_format("%s/" DRAFT_PREFIX "%08x", folder, random_bits());
    char *made = text_format("%s/.git", draft), *mark = text_format("%s/hiptutor", made);
    char *place = text_format("%s/.git", folder);
    git_repository_init_options options = {.version = GIT_REPOSITORY_INIT_OPTIONS_VERSION,
                                           .flags = GIT_REPOSITORY_INIT_MKDIR,
                                           .initial_head = "main"};
    git_repository *repository = NULL;
    bool done = git_repository_init_ext(&repository, draft, &options) == 0
                    ? file_make_folder(mark, error)
                    : repository_trouble(error, "make the workspace's repository");
    git_repository_free(repository);
    if (done && rename(made, place) != 0 && !file_exists(place))
        done = error_trouble(error, "Cannot make %s: %s. Choose another folder.", place,
                             strerror(errno));
    file_remove_tree(draft);
    free(draft), free(made), free(mark), free(place);
    return done;
}

struct workspace *workspace_create(const char *folder, struct error *error) {
    if (file_exists(folder) && !file_is_folder(folder)) {
        error_refuse(error, "%s is a file. Name a folder for the workspace.", folder);
        return NULL;
    }
    if (!format_is_known(folder, error) || !file_make_folder(folder, error) ||
        (!holds(folder, ".git") && !make_repository(folder, error)))
        return NULL;
    return open_repository(folder, error);
}

void workspace_close(struct workspace *workspace) {
    if (!workspace)
        return;
    git_repository_free(workspace->repository);
    free(workspace->folder), free(workspace->course_note);
    free(workspace);
}

const char *workspace_folder(const struct workspace *workspace) {
    return workspace->folder;
}

bool workspace_is_own(const char *folder) {
    struct stat status;
    return stat(folder, &status) == 0 && status.st_uid == geteuid();
}

void workspace_write_as_owner(const struct workspace *workspace) {
    struct stat status;
    if (geteuid() == 0 && stat(workspace->folder, &status) == 0 && status.st_uid != 0) {
        setfsgid(status.st_gid);
        setfsuid(status.st_uid);
    }
}

void workspace_write_as_self(void) {
    if (geteuid() == 0) {
        setfsuid(0);
        setfsgid(getegid());
    }
}
