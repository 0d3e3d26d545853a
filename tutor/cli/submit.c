/* hiptutor submit */
#include "grader/base/file.h"
#include "tutor/classroom/name.h"
#include "tutor/cli/command.h"
#include "tutor/cli/output.h"
#include "tutor/progress/address.h"
#include "tutor/progress/bundle.h"
#include "tutor/progress/remote.h"

#include <limits.h>
#include <pwd.h>
#include <string.h>
#include <unistd.h>

/* Otherwise work that was saved but never checked would stay behind. */
static bool commit_edits(struct study *study, struct error *error) {
    ARRAY(struct work) works = {0};
    bool done = true;
    ARRAY_EACH(exercise, study->course->exercises) {
        struct work work = study_work(*exercise);
        char *path = study_path(study, *exercise, NULL);
        if (done && file_exists(path)) {
            done = study_read(study, *exercise, &work.files, error);
            ARRAY_PUSH(works, work);
        }
        free(path);
    }
    size_t changed = 0;
    done = done && remote_prepare(study->workspace, works.items, works.count, &changed, error);
    if (done && changed)
        output_say("Committed %zu file%s that you had changed and not checked.", changed,
                   changed == 1 ? "" : "s");
    ARRAY_EACH(work, works)
        snapshot_free(&work->files);
    ARRAY_FREE(works);
    return done;
}

static bool write_file(struct study *study, const char *given, struct error *error) {
    const struct passwd *user = getpwuid(getuid());
    char *login = name_for_file(user ? user->pw_name : "submission");
    char *path = given && !file_is_folder(given)
                     ? text_copy(given)
                     : text_format("%s%s%s.bundle", given ? given : "", given ? "/" : "", login);
    struct text present = {0};
    bool is_free = !file_exists(path) || bundle_is(path) || file_read(path, 0, &present, error);
    bool done =
        is_free
            ? commit_edits(study, error) && bundle_write(study->workspace, path, error)
            : error_refuse(error, "%s exists, and is not an earlier submission. Name another file.",
                           path);
    if (done)
        output_say("Wrote %s. Upload that file: nothing has been sent.", path);
    text_free(&present);
    free(path), free(login);
    return done;
}

/* The remote that was named, or the last one that was, or else origin. NULL if there is none. */
static char *find_remote(struct workspace *workspace, const char *given, const char *note) {
    struct text last = {0};
    struct error ignored;
    if (!given && file_read(note, PATH_MAX, &last, &ignored) && last.length > 0)
        return text_take(&last);
    text_free(&last);
    char *url = remote_url(workspace, given ? given : "origin");
    if (url || !given)
        return url;
    if (text_starts_with(given, "file:///"))
        return text_copy(given + strlen("file://"));
    if (*given == '/' || (!file_exists(given) && given[strcspn(given, ":/")] == ':'))
        return text_copy(given);
    char *here = getcwd(NULL, 0);
    url = text_format("%s/%s", here ? here : "", given);
    free(here);
    return url;
}

static void warn_of_side_branch(struct workspace *workspace) {
    char *branch = remote_branch(workspace);
    if (branch && strcmp(branch, "main") != 0 && strcmp(branch, "master") != 0)
        output_say("That was the branch %s, and only the remote's default branch is graded. If "
                   "that is another, merge your work into it and submit from there.",
                   branch);
    free(branch);
}

static enum status submit(const struct invocation *invocation, struct study *study,
                          struct error *error) {
    const char *given = invocation->operands.items[0],
               *file = invocation_value(invocation, FLAG_FILE);
    if (given && file) {
        error_refuse(error, "Give a remote or --file, not both.");
        return error->status;
    }
    if (given && text_ends_with(given, ".bundle"))
        file = given;
    char *note = workspace_local_path(study->workspace, "remote");
    char *url = file ? NULL : find_remote(study->workspace, given, note);
    bool done = url ? commit_edits(study, error) && remote_push(study->workspace, url, error)
                    : write_file(study, file, error);
    if (done && url) {
        char *shown = address_shown(url);
        struct error ignored;
        file_write(note, shown, strlen(shown), &ignored);
        output_say("Submitted to %s.", shown);
        warn_of_side_branch(study->workspace);
        free(shown);
    }
    free(url), free(note);
    return done ? STATUS_SUCCESS : error->status;
}

static enum status run(const struct invocation *invocation, struct error *error) {
    return invocation_with_study(invocation, STUDY_WORKSPACE, submit, error);
}

const struct command command_submit = {
    .name = "submit",
    .operands = "[REMOTE]",
    .most = 1,
    .summary = "Hand your work in",
    .details = "REMOTE is a git remote's name, the path of a bare repository, or an SSH or HTTPS "
               "address. With none, it is the one you last submitted to, or else `origin`. If "
               "there is neither, one file is written for you to upload. Nothing else sends your "
               "work anywhere, unless you `join` a workshop.",
    .flags =
        (const struct flag[]){{FLAG_FILE, "F", "Write one file to upload, and send nothing"}, {0}},
    .run = run,
};
