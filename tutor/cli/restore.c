/* hiptutor restore */
#include "tutor/cli/command.h"
#include "tutor/cli/output.h"

static enum status restore(const struct invocation *invocation, struct study *study,
                           struct error *error) {
    const struct exercise *exercise = invocation_exercise(invocation, study, error);
    const char *key = invocation->operands.items[1];
    struct receipt saved;
    if (!exercise || !action_restore(study, exercise, key, &saved, error))
        return error->status;
    output_say("%s is as it was at attempt %s.", exercise->id, key);
    output_saved(exercise, &saved);
    return STATUS_SUCCESS;
}

static enum status run(const struct invocation *invocation, struct error *error) {
    return invocation_with_study(invocation, STUDY_WORKSPACE, restore, error);
}

const struct command command_restore = {
    .name = "restore",
    .operands = "ID ATTEMPT",
    .least = 2,
    .most = 2,
    .summary = "Bring back an earlier attempt",
    .details = "ATTEMPT is a number or an id from `history`, `last`, or a git commit. Your work is "
               "committed first.",
    .run = run,
};
