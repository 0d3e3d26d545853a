/* hiptutor hint */
#include "tutor/cli/command.h"
#include "tutor/study/actions.h"
#include "tutor/study/describe.h"

static enum status hint(const struct invocation *invocation, struct study *study,
                        struct error *error) {
    const struct exercise *exercise = invocation_exercise(invocation, study, error);
    if (!exercise || !action_hint(study, exercise, error))
        return error->status;
    struct sheet sheet = sheet_for(stdout);
    size_t shown = action_hints_shown(study, exercise);
    for (size_t i = 0; i < shown; i++) {
        describe_hint(&sheet, exercise, i);
        sheet_gap(&sheet);
    }
    if (shown < exercise->hints.count)
        sheet_say(&sheet, ROLE_QUIET, "For the next one: hiptutor hint %s", exercise->id);
    else
        sheet_say(&sheet, ROLE_QUIET, "%s Still stuck? hiptutor solution %s",
                  shown ? "That is every hint." : "It has no hints.", exercise->id);
    sheet_print(&sheet, stdout);
    return STATUS_SUCCESS;
}

static enum status run(const struct invocation *invocation, struct error *error) {
    return invocation_with_study(invocation, STUDY_WORKSPACE, hint, error);
}

const struct command command_hint = {
    .name = "hint",
    .operands = "[ID]",
    .most = 1,
    .summary = "Show one more hint",
    .details = "Your record notes it. With no ID, it is for the exercise that you saved last.",
    .run = run,
};
