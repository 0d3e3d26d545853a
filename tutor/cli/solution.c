/* hiptutor solution */
#include "tutor/cli/command.h"
#include "tutor/sheet/highlight.h"
#include "tutor/sheet/markdown.h"
#include "tutor/sheet/source.h"
#include "tutor/study/actions.h"

#include <unistd.h>

static enum status solution(const struct invocation *invocation, struct study *study,
                            struct error *error) {
    const struct exercise *exercise = invocation_exercise(invocation, study, error);
    struct snapshot files = {0};
    bool done = exercise && action_solution(study, exercise, &files, error);
    struct sheet code = sheet_for(stdout), words = sheet_for(stderr);
    for (size_t i = 0; done && i < files.files.count; i++) {
        const struct snapshot_file *file = &files.files.items[i];
        if (files.files.count > 1)
            sheet_section(&code, ROLE_HEADING, file->name);
        if (isatty(STDOUT_FILENO))
            highlight_add(&code, file->name, text_string(&file->contents));
        sheet_print(&code, stdout);
        if (!isatty(STDOUT_FILENO))
            fwrite(text_string(&file->contents), 1, file->contents.length, stdout);
    }
    struct snapshot own = {0};
    if (done && study_standing(study, exercise) == STANDING_PASS &&
        study_read(study, exercise, &own, &(struct error){0})) {
        char *diff = history_diff(&own, &files);
        fflush(stdout);
        if (*diff)
            sheet_section(&words, ROLE_HEADING, "From yours (-) to the solution (+)");
        source_add_diff(&words, diff);
        sheet_print(&words, stderr);
        free(diff);
    }
    snapshot_free(&own);
    if (done && *exercise->explanation) {
        fflush(stdout);
        sheet_section(&words, ROLE_HEADING, "Why it works");
        markdown_add(&words, exercise->explanation);
        sheet_print(&words, stderr);
    }
    snapshot_free(&files);
    return done ? STATUS_SUCCESS : error->status;
}

static enum status run(const struct invocation *invocation, struct error *error) {
    return invocation_with_study(invocation, STUDY_WORKSPACE, solution, error);
}

const struct command command_solution = {
    .name = "solution",
    .operands = "ID",
    .least = 1,
    .most = 1,
    .summary = "Show the solution",
    .details = "Before a pass, your record notes that you saw it. The code goes to stdout, and its "
               "explanation to "
               "stderr.",
    .run = run,
};
