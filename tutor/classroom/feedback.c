/* What a student is told of one exercise. */
#include "grader/base/file.h"
#include "grader/course/case.h"
#include "grader/verdict/report.h"
#include "tutor/classroom/escape.h"
#include "tutor/classroom/reports.h"

#include <inttypes.h>
#include <string.h>

static void add_report(struct text *out, const struct result *result, const char *path) {
    struct snapshot sources = {0};
    struct error ignored;
    snapshot_read(&sources, path, &ignored);
    struct report report = report_make(result, &(struct report_options){.sources = &sources});
    ARRAY_EACH(line, report.lines) {
        ARRAY_EACH(span, line->spans)
            text_add(out, span->text);
        text_add(out, "\n");
    }
    report_free(&report);
    snapshot_free(&sources);
}

/* An exported course lacks them. A built-in lesson is the same for everyone. */
static bool has_private_cases(const struct grading *grading, const struct exercise *exercise) {
    bool has = false;
    ARRAY_EACH(plan, exercise->cases)
        has |= plan->hidden;
    return has && grading->own_course &&
           file_lies_in(exercise->lesson->path, grading->intake->course->folder);
}

static bool failed_on_hidden_case(const struct exercise *exercise, const struct result *result) {
    const char *label = result->findings.count > 0 ? result->findings.items[0].test_case : NULL;
    bool hidden = false;
    for (size_t i = 0; label && !hidden && i < exercise->cases.count; i++) {
        struct test_case made;
        struct error ignored;
        if (exercise->cases.items[i].hidden &&
            case_make(exercise, i, result->seed, &made, &ignored)) {
            hidden = *made.label && text_ends_with(label, made.label);
            case_free(&made);
        }
    }
    return hidden;
}

/* It names nothing but what the student has: their own file, and their own copy of the course. */
static void add_command(struct text *out, const struct grading *grading, const struct grade *grade,
                        const struct result *result) {
    const struct settings *settings = grading->settings;
    const struct exercise *exercise = grade->task.exercise;
    bool may_differ = result->verdict == VERDICT_FAIL && has_private_cases(grading, exercise);
    if (may_differ && failed_on_hidden_case(exercise, result)) {
        text_add(out, "\nThis failed on a hidden case, which your copy of the course lacks.\n"
                      "So a check of your own may pass it, and does not show that it is right.\n");
        return;
    }
    text_add_format(
        out, "\nTo check it again with the same seed%s:\n  hiptutor check %s --seed %" PRIu64,
        grade->late && !grade->days_late ? ", without the work that was late" : "", exercise->id,
        folder_seed(grading->folder, exercise));
    if (settings->backend == BACKEND_GPU ||
        (settings->backend == BACKEND_SLURM && !settings->job_on_sim))
        text_add_format(out, " --on %s", backend_name(settings->backend));
    text_add(out, " --file ");
    escape_shell(out, grade->own_name);
    text_add(out, "\n");
    if (grading->own_course)
        text_add(
            out,
            "Run it in your workspace for this course, or add --course and your copy's folder.\n");
    if (may_differ)
        text_add(out,
                 "Your copy lacks the hidden cases, so its inputs can differ, and it may pass.\n");
}

/* Leaves only the last part of `path`, wherever it stands in the text. */
static void shorten_path(struct text *text, const char *path) {
    size_t length = strlen(path);
    while (length > 1 && path[length - 1] == '/')
        length--;
    char *whole = text_format("%.*s", (int)length, path);
    size_t above = (size_t)(file_name(whole) - whole);
    struct text shortened = {0};
    const char *rest = text_string(text);
    for (const char *at; above && length > above && (at = strstr(rest, whole));
         rest = at + length) {
        text_add_bytes(&shortened, rest, (size_t)(at - rest));
        text_add(&shortened, whole + above);
    }
    text_add(&shortened, rest);
    text_free(text);
    *text = shortened;
    free(whole);
}

static void hide_private_paths(struct text *text, const struct grading *grading) {
    shorten_path(text, grading->folder->path);
    shorten_path(text, grading->intake->course->folder);
    for (const char *const *path = grading->intake->paths; *path; path++)
        shorten_path(text, *path);
}

char *feedback_text(const struct grading *grading, const struct grade *grade) {
    struct text out = {0};
    struct result result = {0};
    if (grade->override)
        text_add_format(&out, "The instructor set this verdict: %s\nWithout that, it is: %s.\n",
                        grade->override, mark_name(grade->checked));
    if (grade->late)
        text_add_format(&out, "%s\n", grade->late);
    if (grade->file)
        text_add_format(&out, "File: %s\n", grade->file);
    if (grade->task.exercise && folder_get_result(grading->folder, &grade->task, &result)) {
        char *path = folder_answer_path(grading->folder, &grade->task);
        text_add(&out, "\n");
        add_report(&out, &result, path);
        add_command(&out, grading, grade, &result);
        free(path);
    } else if (grade->note || !grade->late) {
        text_add_format(&out, "%s\n", grade->note ? grade->note : "No answer was found.");
    }
    result_free(&result);
    hide_private_paths(&out, grading);
    char *printable = text_printable(text_string(&out), out.length);
    text_free(&out);
    return printable;
}
