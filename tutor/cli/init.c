/* hiptutor init */
#include "tutor/cli/command.h"
#include "tutor/cli/output.h"
#include "tutor/study/bookmark.h"
#include "tutor/study/course_copy.h"
#include "tutor/study/suggest.h"

#include <string.h>

static bool follow_path(struct study *study, const char *id, struct error *error) {
    study->path = course_path(study->course, id);
    if (!study->path && strcmp(id, WHOLE_COURSE) != 0) {
        struct suggestion suggestion = {.typed = id};
        ARRAY_EACH(path, study->course->paths)
            suggestion_offer(&suggestion, path->id);
        return suggestion_refuse(&suggestion, "path", "`hiptutor progress` names them all.", error);
    }
    struct bookmark bookmark = bookmark_open(study->workspace);
    bookmark_choose_path(&bookmark, study->path);
    bookmark_close(&bookmark);
    return true;
}

static enum status run(const struct invocation *invocation, struct error *error) {
    const char *folder = invocation->operands.count > 0
                             ? invocation->operands.items[0]
                             : invocation_value(invocation, FLAG_WORKSPACE);
    const char *course = invocation_value(invocation, FLAG_COURSE);
    char *copy = NULL;
    if (course && course_copy_is_address(course) &&
        !(course = copy = course_copy_fetch(course, error)))
        return error->status;
    struct study study;
    bool done = study_open(&study, folder, course, STUDY_INIT, error);
    free(copy);
    if (done && invocation_has(invocation, FLAG_PATH))
        done = follow_path(&study, invocation_value(invocation, FLAG_PATH), error);
    if (done) {
        size_t count = study.course->exercises.count;
        output_say("The workspace %s is ready, with %zu exercise%s.\n"
                   "Run `hiptutor` there to open the tutor, or `hiptutor list` to see them.",
                   workspace_folder(study.workspace), count, count == 1 ? "" : "s");
    }
    study_close(&study);
    return done ? STATUS_SUCCESS : error->status;
}

const struct command command_init = {
    .name = "init",
    .operands = "[DIR]",
    .most = 1,
    .summary = "Make a workspace",
    .details =
        "It is a git repository with each exercise under `exercises/`. No file that is "
        "already there is overwritten. With `--course`, the workspace follows that course "
        "from now on. That may be the address of a git repository, which `update` fetches again.",
    .flags =
        (const struct flag[]){
            {FLAG_PATH, "ID", "Follow that path through the course, or with `all` the whole of it"},
            {0}},
    .run = run,
};
