/* hiptutor check */
#include "tutor/cli/check.h"

#include "grader/base/file.h"
#include "grader/process/cancel.h"
#include "tutor/cli/format.h"
#include "tutor/cli/insight.h"
#include "tutor/cli/output.h"
#include "tutor/sheet/source.h"
#include "tutor/study/attempt.h"
#include "tutor/study/describe.h"
#include "tutor/study/sharing.h"

static void print_json(const struct study *study, const struct check_request *request,
                       const struct result *result, const struct receipt *receipt,
                       struct insight insight) {
    const struct exercise *exercise = request->exercise;
    json_t *json = result_to_json(result), *finding;
    json_object_set_new(json, "exercise", json_string(exercise->id));
    json_object_set_new(json, "recorded", json_boolean(receipt->id[0]));
    const struct event *event =
        receipt->id[0] ? history_find(&study->history, exercise->id, receipt->id) : NULL;
    if (event) {
        json_object_set_new(json, "attempt", json_integer(event->number));
        json_object_set_new(json, "id", json_string(event->id));
    }
    size_t index;
    json_array_foreach(json_object_get(json, "findings"), index, finding) {
        const struct lesson *lesson =
            describe_lesson_for(exercise, result->findings.items[index].kind);
        if (lesson)
            json_object_set_new(finding, "lesson", json_string(lesson->id));
    }
    insight.json = json;
    insight_show_answer(&insight, request, result);
    output_json(json);
}

static void print_text(const struct invocation *invocation, struct study *study,
                       const struct check_request *request, const struct result *result,
                       struct insight insight) {
    const struct exercise *exercise = request->exercise;
    struct sheet sheet = sheet_for(stdout);
    source_add_report(
        &sheet, result,
        (struct report_options){.sources = request->answer,
                                .compiler_output = invocation_has(invocation, FLAG_VERBOSE)});
    /* The verdict need not wait for the help with it. */
    if (record_merits_preview(result)) {
        sheet_print(&sheet, stdout);
        sheet_line(&sheet);
        fflush(stdout);
    }
    insight.sheet = &sheet;
    insight_show_answer(&insight, request, result);
    lesson_list lessons = describe_lessons_for(exercise, &result->findings);
    const struct exercise *next =
        study->workspace && result->verdict == VERDICT_PASS ? study_next(study, exercise) : NULL;
    if (lessons.count > 0 || next)
        sheet_gap(&sheet);
    ARRAY_EACH(lesson, lessons)
        sheet_say(&sheet, ROLE_QUIET, "Explained in: hiptutor show %s", (*lesson)->id);
    if (next)
        sheet_say(&sheet, ROLE_QUIET, "Next: hiptutor show %s", next->id);
    if (sharing_state(study) != SHARING_OFF)
        sheet_say(&sheet, ROLE_QUIET,
                  "Shared with the workshop's instructor, until you run `hiptutor leave`.");
    ARRAY_FREE(lessons);
    sheet_print(&sheet, stdout);
}

/* Findings name files as the answer does, and an editor needs their paths. */
static void print_formatted(const struct invocation *invocation, const struct study *study,
                            const struct check_request *request, const struct result *result,
                            enum format format) {
    const char *file = invocation_value(invocation, FLAG_FILE);
    char *path = file ? text_copy(file) : study_path(study, request->exercise, NULL);
    if (!file_is_folder(path))
        text_replace(&path, file_folder(path));
    format_print(format, result, path,
                 request->answer->files.count ? request->answer->files.items[0].name : ".");
    free(path);
}

enum status check_and_print(const struct invocation *invocation, struct study *study,
                            const struct exercise *exercise, const struct snapshot *files,
                            struct error *error) {
    struct check_request request = {.exercise = exercise,
                                    .answer = files,
                                    .settings = &invocation->settings,
                                    .watcher = output_watcher()};
    struct insight insight;
    enum format format;
    if (!format_parse(invocation, &format, error) ||
        !invocation_number(invocation, FLAG_SEED, 0, INT64_MAX, &request.seed, error) ||
        !insight_parse(&insight, invocation, error))
        return error->status;
    cancel_on_signals();
    struct attempt attempt =
        attempt_make(study, request,
                     (struct attempt_options){.has_seed = invocation_has(invocation, FLAG_SEED),
                                              .compare = insight.profile,
                                              .on_save = invocation->command == &command_watch});
    request.seed = attempt.result.seed;
    output_watcher_end();
    request.watcher = (struct watcher){0};
    if (attempt.result.cancelled)
        output_end_if_cancelled();
    if (format != FORMAT_TEXT)
        print_formatted(invocation, study, &request, &attempt.result, format);
    else if (invocation_has(invocation, FLAG_JSON))
        print_json(study, &request, &attempt.result, &attempt.receipt, insight);
    else
        print_text(invocation, study, &request, &attempt.result, insight);
    enum status status =
        attempt.lost ? STATUS_COULD_NOT_TELL : verdict_status(attempt.result.verdict);
    if (attempt.lost)
        output_complain(attempt.why_lost.message);
    attempt_finish(&attempt, study);
    return status;
}

static enum status check(const struct invocation *invocation, struct study *study,
                         struct error *error) {
    const char *file = invocation_value(invocation, FLAG_FILE);
    bool named = invocation->operands.count > 0;
    const struct exercise *exercise = file && !named
                                          ? study_find(study, file, error)
                                          : invocation_exercise(invocation, study, error);
    if (!exercise && file && !named)
        error_refuse(error,
                     "Say which exercise %s answers: `hiptutor check ID --file %s`. For a program "
                     "of your own, use `hiptutor run` or `hiptutor open`.",
                     file, file);
    if (!exercise)
        return error->status;
    if (!named && !invocation_has(invocation, FLAG_JSON) &&
        !invocation_has(invocation, FLAG_FORMAT))
        output_say("Checking %s.", exercise->id);
    struct snapshot files = {0};
    bool read =
        file ? snapshot_read(&files, file, error) : study_read(study, exercise, &files, error);
    enum status status =
        read ? check_and_print(invocation, study, exercise, &files, error) : error->status;
    snapshot_free(&files);
    return status;
}

static enum status run(const struct invocation *invocation, struct error *error) {
    bool elsewhere = invocation_has(invocation, FLAG_FILE);
    return invocation_with_study(invocation, elsewhere ? STUDY_COURSE_ALONE : STUDY_WORKSPACE,
                                 check, error);
}

const struct command command_check = {
    .name = "check",
    .operands = "[ID]",
    .most = 1,
    .summary = "Grade an exercise and record the attempt",
    .details = "With no ID, it is the exercise that you saved last.",
    .flags =
        (const struct flag[]){
            {FLAG_FILE, "F",
             "Grade this file or folder instead; it needs no workspace, and records nothing"},
            {FLAG_SEED, "N", "Use the inputs of an earlier check"},
            {FLAG_VERBOSE, NULL, "Also show all that the compiler printed"},
            INSIGHT_FLAGS,
            {FLAG_PICTURE, NULL, "Draw a result that is a matrix"},
            FORMAT_FLAG,
            JSON_FLAG,
            {0},
        },
    .has_backend = true,
    .run = run,
};
