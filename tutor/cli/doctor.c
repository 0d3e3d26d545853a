/* hiptutor doctor */
#include "grader/check/doctor.h"
#include "grader/base/file.h"
#include "grader/base/json.h"
#include "grader/course/settings_file.h"
#include "grader/process/cancel.h"
#include "tutor/cli/anonymise.h"
#include "tutor/cli/command.h"
#include "tutor/cli/doctor_report.h"
#include "tutor/cli/output.h"
#include "tutor/progress/repair.h"
#include "tutor/sheet/sheet.h"

#include <string.h>

static const struct {
    const char *name;
    enum role role;
} healths[] = {[HEALTH_WORKS] = {"ok", ROLE_PASS},
               [HEALTH_LACKING] = {"missing", ROLE_WARNING},
               [HEALTH_BROKEN] = {"broken", ROLE_FAIL}};

/* As a settings file would hold them. */
static json_t *settings_json(const struct settings *settings) {
    json_t *json = settings_to_json(settings);
    json_object_set(json, "modules", json_object_get(json_object_get(json, "modules"), "names"));
    json_object_del(json, "skip_simulator");
    return json;
}

static json_t *parts_json(const diagnosis_list *list) {
    json_t *parts = json_array();
    ARRAY_EACH(diagnosis, *list)
        json_array_append_new(parts, json_pack("{ssssso}", "part", diagnosis->part, "status",
                                               healths[diagnosis->health].name, "detail",
                                               json_printable(diagnosis->detail)));
    return parts;
}

static void print_json(const diagnosis_list *list, const struct settings *settings,
                       const struct words *files, bool healthy) {
    json_t *paths = json_array();
    ARRAY_EACH(file, *files)
        json_array_append_new(paths, json_pack("{sosb}", "path", json_printable(*file), "exists",
                                               file_exists(*file)));
    output_json(json_pack("{sbsososo}", "ok", healthy, "parts", parts_json(list), "settings",
                          settings_json(settings), "settings_files", paths));
}

static void add_diagnosis(struct sheet *sheet, const struct diagnosis *diagnosis) {
    struct line first = {0}, detail = {0};
    line_add_format(&first, healths[diagnosis->health].role, "%-8s",
                    healths[diagnosis->health].name);
    line_add_format(&first, ROLE_STRONG, "%-10s", diagnosis->part);
    line_add(&detail, ROLE_TEXT, diagnosis->detail);
    sheet_hang(sheet, &first, &detail);
}

static void print_text(const diagnosis_list *list, const struct settings *settings,
                       const struct words *files) {
    struct sheet sheet = sheet_for(stdout);
    ARRAY_EACH(diagnosis, *list)
        add_diagnosis(&sheet, diagnosis);
    sheet_section(&sheet, ROLE_HEADING, "Settings");
    json_t *json = settings_json(settings), *value;
    const char *key;
    json_object_foreach(json, key, value) {
        char *text = json_dumps(value, JSON_ENCODE_ANY);
        if (json_is_string(value) || json_array_size(value))
            sheet_say(&sheet, ROLE_TEXT, "%s = %s", key, text);
        free(text);
    }
    json_decref(json);
    sheet_gap(&sheet);
    ARRAY_EACH(file, *files)
        line_add_format(sheet_line(&sheet), ROLE_QUIET, "%-8s%s",
                        file_exists(*file) ? "read" : "absent", *file);
    sheet_print(&sheet, stdout);
}

static bool write_report(json_t *report, const char *path, struct error *error) {
    enum { DIGITS = 6 };
    anonymise_json(report);
    char *json = json_dumps(report, JSON_INDENT(1) | JSON_REAL_PRECISION(DIGITS));
    char *text = text_format("%s\n", json);
    bool written = file_write(path, text, strlen(text), error);
    free(text);
    free(json);
    return written;
}

static void summarise_report(const json_t *report, const char *path) {
    const json_t *course = json_object_get(report, "course");
    char *results =
        course ? text_format("Of the course's answers %.0f held, %.0f were broken, %.0f could not "
                             "be told and %.0f were unavailable. %zu times were measured.",
                             json_key_number(course, "held"), json_key_number(course, "broken"),
                             json_key_number(course, "unknown"),
                             json_key_number(course, "unavailable"),
                             json_array_size(json_object_get(report, "times")))
               : text_copy("The course was not run, since the GPU does not work.");
    fprintf(stderr, "\n%s\n", results);
    text_replace(&results, text_printable(path, strlen(path)));
    fprintf(stderr, "The report is in %s. Nothing was sent: read it before you pass it on.\n",
            results);
    free(results);
}

/* It is written before the course too, so that a bad path shows at once. If the work is cancelled,
 * as it is when a job runs out of time, what has been gathered is kept. */
static bool make_report(const struct invocation *invocation, const struct settings *settings,
                        const diagnosis_list *list, bool has_gpu, struct error *error) {
    const char *path = invocation_value(invocation, FLAG_REPORT);
    const char *chosen = invocation_value(invocation, FLAG_ONLY);
    struct words only = {0};
    words_split(&only, chosen ? chosen : "", ", ");
    struct watcher watcher = output_watcher();
    json_t *report = doctor_report_start(settings);
    json_object_set_new(report, "parts", parts_json(list));
    bool done = write_report(report, path, error);
    if (done && has_gpu)
        done = doctor_report_add_course(report, settings, (const char *const *)only.items, &watcher,
                                        error);
    output_watcher_end();
    json_object_set_new(report, "complete", json_boolean(!cancel_requested()));
    done = (done || cancel_requested()) && write_report(report, path, error);
    output_end_if_cancelled();
    if (done)
        summarise_report(report, path);
    json_decref(report);
    words_free(&only);
    return done;
}

/* A report is always about this machine's GPU, whatever the settings files choose. */
static bool choose_settings(const struct invocation *invocation, struct settings *settings,
                            struct error *error) {
    *settings = invocation->settings;
    if (!invocation_has(invocation, FLAG_REPORT))
        return !invocation_has(invocation, FLAG_ONLY) ||
               error_refuse(error, "--only chooses the exercises of a report. Add --report FILE.");
    if (invocation_has(invocation, FLAG_ON) && settings->backend != BACKEND_GPU)
        return error_refuse(error, "A report is about this machine's GPU. On a cluster, run it on "
                                   "a node: srun --gres=gpu:1 hiptutor doctor --report FILE");
    settings->backend = BACKEND_GPU;
    return true;
}

static void repair(const struct invocation *invocation, diagnosis_list *list) {
    char *folder = invocation_own_workspace(invocation), *done = NULL;
    struct error error;
    if (folder && !repair_workspace(folder, &done, &error))
        ARRAY_PUSH(*list, (struct diagnosis){"workspace", HEALTH_BROKEN, text_copy(error.message)});
    else if (done)
        ARRAY_PUSH(*list, (struct diagnosis){"workspace", HEALTH_WORKS, done});
    free(folder);
}

static enum status examine(const struct invocation *invocation, struct study *study,
                           struct error *error) {
    struct settings settings;
    if (!choose_settings(invocation, &settings, error))
        return error->status;
    struct watcher watcher = output_watcher();
    cancel_on_signals();
    diagnosis_list list = doctor_examine(study->course, &settings, &watcher);
    output_watcher_end();
    output_end_if_cancelled();
    repair(invocation, &list);
    bool healthy = true;
    ARRAY_EACH(diagnosis, list)
        healthy &= diagnosis->health != HEALTH_BROKEN;
    char *workspace = invocation_own_workspace(invocation);
    struct words files = settings_files(workspace);
    if (invocation_has(invocation, FLAG_JSON))
        print_json(&list, &settings, &files, healthy);
    else
        print_text(&list, &settings, &files);
    fflush(stdout);
    bool done = !invocation_has(invocation, FLAG_REPORT) ||
                make_report(invocation, &settings, &list, healthy, error);
    words_free(&files);
    free(workspace);
    diagnoses_free(&list);
    return !done ? error->status : healthy ? STATUS_SUCCESS : STATUS_COULD_NOT_TELL;
}

static enum status run(const struct invocation *invocation, struct error *error) {
    return invocation_with_study(invocation, STUDY_COURSE_ALONE, examine, error);
}

const struct command command_doctor = {
    .name = "doctor",
    .operands = "",
    .summary = "Try each part on this machine, and say how to mend it",
    .details =
        "It compiles, simulates, and tries the GPU and the sandbox. With `--on gpu` it tries the "
        "GPU from inside the sandbox, and with `--on slurm` it also submits a job. It exits 3 if a "
        "part that the chosen back end needs is broken. It also repairs a damaged workspace.",
    .flags =
        (const struct flag[]){
            {FLAG_REPORT, "FILE",
             "Also run the course on the GPU, and write results to send to us"},
            {FLAG_ONLY, "A,B", "Only these exercises or chapters in the report"},
            JSON_FLAG,
            {0},
        },
    .has_backend = true,
    .run = run,
};
