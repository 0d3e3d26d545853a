/* What a student is told of one exercise. */
#include "grader/verdict/report.h"
#include "tutor/classroom/escape.h"
#include "tutor/classroom/reports.h"

#include <inttypes.h>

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

static void add_command(struct text *out, const struct grading *grading, const struct task *task,
                        const char *path) {
    const struct settings *settings = grading->settings;
    text_add(out, "\nTo get this verdict again (your own copy of the file will do):\n  hiptutor");
    if (grading->course_flag) {
        text_add(out, " --course ");
        escape_shell(out, grading->course_flag);
    }
    text_add_format(out, " check %s --seed %" PRIu64, task->exercise->id,
                    folder_seed(grading->folder, task->exercise));
    if (settings->backend == BACKEND_GPU ||
        (settings->backend == BACKEND_SLURM && !settings->job_on_sim))
        text_add_format(out, " --on %s", backend_name(settings->backend));
    text_add(out, " --file ");
    escape_shell(out, path);
    text_add(out, "\n");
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
        add_command(&out, grading, &grade->task, path);
        free(path);
    } else if (grade->note || !grade->late) {
        text_add_format(&out, "%s\n", grade->note ? grade->note : "No answer was found.");
    }
    result_free(&result);
    char *printable = text_printable(text_string(&out), out.length);
    text_free(&out);
    return printable;
}
