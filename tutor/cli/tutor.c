/* hiptutor, with no command */
#include "tutor/ui/tutor.h"
#include "tutor/cli/check.h"
#include "tutor/cli/output.h"

#include <unistd.h>

/* The first that computes something says more than one that only prints. */
static const struct exercise *worked_example(const struct course *course) {
    ARRAY_EACH(example, course->examples)
        ARRAY_EACH(parameter, (*example)->entry.parameters)
            if (parameter->pointer)
                return *example;
    return course->examples.count > 0 ? course->examples.items[0] : NULL;
}

static enum status check_example(const struct invocation *invocation, struct study *study,
                                 struct error *error) {
    const struct exercise *example = worked_example(study->course);
    if (!example) {
        error_refuse(error, "The tutor needs a terminal, and this course has no worked example to "
                            "check instead. `hiptutor --help` lists the commands that need none.");
        return error->status;
    }
    output_say(
        "The tutor opens in a terminal. There is none, so this checks the worked example %s.\n",
        example->id);
    struct snapshot files = {0};
    enum status status = answer_read(example, &example->template, &files, error)
                             ? check_and_print(invocation, study, example, &files, error)
                             : error->status;
    snapshot_free(&files);
    return status;
}

static enum status open_tutor(const struct invocation *invocation, struct study *study,
                              struct error *error) {
    return tutor_run(study, &invocation->settings, error) ? STATUS_SUCCESS : error->status;
}

static enum status run(const struct invocation *invocation, struct error *error) {
    if (isatty(STDIN_FILENO) && isatty(STDOUT_FILENO))
        return invocation_with_study(invocation, STUDY_FIRST_USE, open_tutor, error);
    return invocation_with_study(invocation, STUDY_COURSE_ALONE, check_example, error);
}

const struct command command_tutor = {
    .name = "",
    .operands = "",
    .summary = "Learn HIP GPU programming, with or without a GPU",
    .details = "With no command, the tutor opens where you left off. Each command has a `--help` "
               "of its own.",
    .has_backend = true,
    .run = run,
};
