/* Running the tools that an exercise's needs name with `examines`. */
#include "grader/judge/examine.h"

#include "grader/base/file.h"
#include "grader/course/exercise.h"
#include "grader/process/process.h"

#include <string.h>

static const struct limits tool_limits = {.cpu_seconds = 20,
                                          .wall_seconds = 120,
                                          .output_bytes = 1 << 20,
                                          .memory_bytes = 1 << 30,
                                          .processes = 8};

static void quote(const struct need *need, const struct text *printed, struct result *result) {
    enum { MOST_LINES = 8 };
    struct words lines = {0};
    words_split(&lines, text_string(printed), "\n");
    result_note(result, "The installed %s %s says%s", need->program, need->examines,
                lines.count ? ":" : " nothing about this file.");
    for (size_t i = 0; i < lines.count && i < MOST_LINES; i++) {
        const char *start = lines.items[i] + strspn(lines.items[i], " ");
        char *line = text_printable(start, strlen(start));
        result_note(result, "> %s", line);
        free(line);
    }
    words_free(&lines);
}

static void examine(const struct staged_answer *answer, const struct need *need,
                    struct result *result) {
    char *program = file_find_program(need->program);
    if (!program) {
        result_note(result, "%s is not installed, so it has not looked at this file.",
                    need->program);
        return;
    }
    struct words command = {0};
    WORDS_ADD(&command, program, need->examines);
    words_add_all(&command, &answer->stage.sources);
    struct mounts mounts = {0};
    words_add(&mounts.staged, answer->stage.folder);
    struct process_outcome outcome =
        process_run(&(struct process_request){.command = &command,
                                              .folder = answer->stage.folder,
                                              .limits = tool_limits,
                                              .sandbox = answer->request->sandbox,
                                              .mounts = &mounts});
    text_add_bytes(&outcome.errors, outcome.output.bytes, outcome.output.length);
    if (outcome.end == PROCESS_EXITED)
        quote(need, &outcome.errors, result);
    else
        result_note(result, "%s did not finish, so it says nothing here.", need->program);
    process_outcome_free(&outcome);
    mounts_free(&mounts);
    words_free(&command);
    free(program);
}

void examine_answer(const struct staged_answer *answer, struct result *result) {
    ARRAY_EACH(need, answer->request->exercise->needs)
        if (need->program && need->examines && answer->stage.sources.count)
            examine(answer, need, result);
}
