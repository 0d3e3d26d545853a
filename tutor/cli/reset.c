/* hiptutor reset */
#include "tutor/cli/command.h"
#include "tutor/cli/output.h"

static enum status reset(const struct invocation *invocation, struct study *study,
                         struct error *error) {
    const struct exercise *exercise = invocation_exercise(invocation, study, error);
    struct receipt saved;
    if (!exercise || !action_reset(study, exercise, &saved, error))
        return error->status;
    output_say("%s is back at its template.", exercise->id);
    output_saved(exercise, &saved);
    return STATUS_SUCCESS;
}

static enum status run(const struct invocation *invocation, struct error *error) {
    return invocation_with_study(invocation, STUDY_WORKSPACE, reset, error);
}

const struct command command_reset = {
    .name = "reset",
    .operands = "ID",
    .least = 1,
    .most = 1,
    .summary = "Start an exercise again from its template",
    .details = "Your work is committed first, so `restore` can bring it back.",
    .run = run,
};
