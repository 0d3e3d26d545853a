/* hiptutor run */
#include "grader/base/file.h"
#include "grader/check/program.h"
#include "grader/process/cancel.h"
#include "grader/process/process.h"
#include "grader/source/encoding.h"
#include "simulator/protocol/device.h"
#include "tutor/cli/command.h"
#include "tutor/cli/format.h"
#include "tutor/cli/insight.h"
#include "tutor/cli/output.h"
#include "tutor/sheet/source.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The program has the terminal while it runs, so we only add whole lines, and few of them. */
static void tell(void *context, enum watcher_stage stage, const char *text) {
    enum { QUIET_SECONDS = 5 };
    double *told_at = context, now = process_clock();
    if (stage == WATCHER_SLOW_KERNEL && now - *told_at < QUIET_SECONDS)
        return;
    *told_at = stage == WATCHER_RUNNING ? now - QUIET_SECONDS / 2.0 : now;
    if (stage == WATCHER_JOB || stage == WATCHER_SLOW_KERNEL)
        output_complain(text);
}

static bool is_same_file(const char *one, const char *other) {
    struct stat a, b;
    return stat(one, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

/* Not file_write(): the report may go to a pipe or a device, which must not be replaced. */
static bool write_report(const char *path, const json_t *json, struct error *error) {
    FILE *stream = is_same_file(path, "/dev/stdout") ? stdout : fopen(path, "we");
    bool done =
        stream && json_dumpf(json, stream, JSON_INDENT(2)) == 0 && fputc('\n', stream) != EOF;
    if (stream && stream != stdout)
        done = fclose(stream) == 0 && done;
    return done || error_trouble(error, "Cannot write the report %s: %s.", path, strerror(errno));
}

static bool report_can_go_to(const char *path, const word_list *files, struct error *error) {
    ARRAY_EACH(file, *files)
        if (is_same_file(path, *file))
            return error_refuse(error, "The report would overwrite %s. Give it another name.",
                                *file);
    char *folder = file_folder(path);
    bool possible = file_is_folder(folder) && !file_is_folder(path);
    free(folder);
    return possible ||
           error_refuse(error, "Cannot write the report %s. Name a file in a folder that exists.",
                        path);
}

static bool parse_insight(struct insight *insight, const struct invocation *invocation,
                          struct error *error) {
    return insight_parse(insight, invocation, error) &&
           (!insight_is_wanted(insight) || invocation->settings.backend == BACKEND_SIM ||
            error_refuse(error, "Only the simulator sees what threads do. Add --on sim."));
}

static bool parse_devices(const struct invocation *invocation, uint64_t *devices,
                          struct error *error) {
    return invocation_number(invocation, FLAG_DEVICES, 1, MOST_DEVICES, devices, error) &&
           (!*devices || invocation->settings.backend == BACKEND_SIM ||
            error_refuse(error, "--devices says how many GPUs to simulate. Add --on sim."));
}

/* It is read first, so that --report may name the same file. */
static bool read_earlier_profile(const struct invocation *invocation, struct insight *insight,
                                 struct error *error) {
    enum { LARGEST_REPORT = 256 << 20 };
    const char *path = invocation_value(invocation, FLAG_AGAINST);
    if (!path)
        return true;
    if (!insight->profile)
        return error_refuse(error, "--against goes with --profile.");
    struct text bytes = {0}, clean = {0};
    if (!file_read(path, LARGEST_REPORT, &bytes, error))
        return false;
    encoding_clean(bytes.bytes, bytes.length, &clean);
    json_t *report = json_loads(text_string(&clean), 0, NULL);
    json_t *profile = json_object_get(report, "profile");
    insight->against =
        json_is_array(json_object_get(profile, "kernels")) ? json_incref(profile) : NULL;
    json_decref(report);
    text_free(&bytes);
    text_free(&clean);
    return insight->against ||
           error_refuse(error,
                        "%s holds no profile. Make it with `hiptutor run --profile --report %s`.",
                        path, path);
}

static enum status run(const struct invocation *invocation, struct error *error) {
    enum { MOST_BUDGET = 1000000, MOST_THREADS = 1024 };
    const char *report = invocation_value(invocation, FLAG_REPORT);
    uint64_t budget = 0, threads = 0, devices = 0;
    struct insight insight;
    enum format format;
    if (!format_parse(invocation, &format, error) || !parse_insight(&insight, invocation, error) ||
        !invocation_number(invocation, FLAG_BUDGET, 1, MOST_BUDGET, &budget, error) ||
        !invocation_number(invocation, FLAG_THREADS, 1, MOST_THREADS, &threads, error) ||
        !parse_devices(invocation, &devices, error) ||
        (report && !report_can_go_to(report, &invocation->operands, error)) ||
        !read_earlier_profile(invocation, &insight, error))
        return error->status;
    struct program_request request = {.files = invocation->operands.items,
                                      .flags = invocation->compiler_flags.items,
                                      .arguments = invocation->arguments.items,
                                      .budget = (double)budget,
                                      .threads = (int)threads,
                                      .devices = (unsigned)devices,
                                      .settings = &invocation->settings,
                                      .watcher = {tell, &(double){0}}};
    cancel_on_signals();
    struct result result = {0};
    json_t *recorded = json_object();
    if (insight_is_wanted(&insight))
        record_program(&request, insight.wish, recorded);
    /* Only the findings may go to stdout, so what the program prints goes to stderr. */
    int own_output = format == FORMAT_TEXT ? -1 : fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    if (own_output >= 0)
        dup2(STDERR_FILENO, STDOUT_FILENO);
    bool accepted = program_run(&request, &result, error);
    if (own_output >= 0) {
        dup2(own_output, STDOUT_FILENO);
        close(own_output);
    }
    struct recording recording = recording_open(recorded);
    if (!accepted) {
        json_decref(insight.against);
        recording_free(&recording);
        return error->status;
    }
    struct sheet sheet = sheet_for(stderr);
    if (format != FORMAT_TEXT)
        format_print(format, &result, NULL, request.files[0]);
    else
        source_add_report(
            &sheet, &result,
            (struct report_options){.findings_only = true,
                                    .compiler_output = invocation_has(invocation, FLAG_VERBOSE)});
    insight.sheet = &sheet;
    insight.json = report ? result_to_json(&result) : NULL;
    insight_show(&insight, insight.wish, &recording, &result);
    sheet_print(&sheet, stderr);
    bool written = !report || write_report(report, insight.json, error);
    json_decref(insight.json);
    json_decref(insight.against);
    recording_free(&recording);
    enum status status = written ? verdict_status(result.verdict) : error->status;
    result_free(&result);
    output_end_if_cancelled();
    return status;
}

const struct command command_run = {
    .name = "run",
    .operands = "FILE... [-- ARGS]",
    .least = 1,
    .most = SIZE_MAX,
    .summary = "Build any HIP program and run it under the checks",
    .details =
        "FILE is source code or a built program. The compiler's flags `-D`, `-I`, `-O`, `-l`, "
        "`-std=` and the like are passed on; without `-O` the build is the strict one, which "
        "finds the most. The program's input and output pass through, and findings go to "
        "stderr. It fails on an error finding or a non-zero exit.",
    .flags =
        (const struct flag[]){
            {FLAG_REPORT, "F", "Write the result to F as JSON"},
            {FLAG_BUDGET, "N", "Let it run N times longer before that counts as a hang"},
            {FLAG_THREADS, "N", "Simulate on N cores, not on all"},
            {FLAG_DEVICES, "N", "Simulate N MI210s, not one"},
            {FLAG_VERBOSE, NULL, "Also show all that the compiler printed"},
            FORMAT_FLAG,
            INSIGHT_FLAGS,
            {FLAG_AGAINST, "REPORT", "With --profile, compare with an earlier --report"},
            {0},
        },
    .has_backend = true,
    .runs_program = true,
    .run = run,
};
