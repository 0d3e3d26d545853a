/* hiptutor update */
#include "tutor/cli/command.h"
#include "tutor/cli/output.h"
#include "tutor/study/course_copy.h"
#include "tutor/study/describe.h"

static enum status update(const struct invocation *invocation, struct study *study,
                          struct error *error) {
    (void)invocation;
    char *address = course_copy_address(study->course),
         *folder = address ? course_copy_fetch(address, error) : NULL;
    struct study fresh = {0};
    if (!address)
        error_refuse(error,
                     "This workspace's course was not fetched from an address. If %s is a clone, "
                     "run `git pull` there.",
                     study->course->folder);
    bool done = folder && study_open(&fresh, workspace_folder(study->workspace), NULL,
                                     STUDY_WORKSPACE, error);
    if (done) {
        struct sheet sheet = sheet_for(stdout);
        output_say("The course is up to date. No file that you have changed was touched.");
        ARRAY_EACH(exercise, fresh.course->exercises)
            if (!course_exercise(study->course, (*exercise)->id))
                output_say("New: %s", (*exercise)->id);
        describe_assignments(&sheet, &fresh, true);
        sheet_print(&sheet, stdout);
    }
    study_close(&fresh);
    free(address), free(folder);
    return done ? STATUS_SUCCESS : error->status;
}

static enum status run(const struct invocation *invocation, struct error *error) {
    return invocation_with_study(invocation, STUDY_WORKSPACE, update, error);
}

const struct command command_update = {
    .name = "update",
    .operands = "",
    .summary = "Fetch the latest version of your course",
    .details = "It is for a workspace that was made with `hiptutor --course ADDRESS init`.",
    .run = run,
};
