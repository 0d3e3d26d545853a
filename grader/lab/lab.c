/* An answer to a lab: its row of the table of kinds. */
#include "grader/lab/lab.h"

#include "grader/base/file.h"
#include "grader/judge/case_result.h"
#include "grader/judge/function.h"
#include "grader/judge/provenance.h"
#include "grader/lab/buffers.h"
#include "grader/lab/printed.h"
#include "grader/lab/reference.h"

#include <dirent.h>
#include <string.h>

static const struct limits lab_limits = {.cpu_seconds = 30,
                                         .total_cpu_seconds = 240,
                                         .wall_seconds = 900,
                                         .idle_seconds = 15,
                                         .output_bytes = 16 << 20,
                                         .memory_bytes = (size_t)3 << 30,
                                         .file_bytes = CASE_RUN_LARGEST_FILE,
                                         .processes = 32};

static bool stage_lab(struct staged_answer *answer, struct result *result) {
    ARRAY_EACH(define, answer->request->exercise->lab->defines)
        words_add_format(&answer->flags, "-D%s", *define);
    return function_stage_with(answer, "", result);
}

static bool build_lab(struct staged_answer *answer, const struct build_plan *plan,
                      struct result *result) {
    (void)result;
    staged_answer_compile(answer, plan, NULL);
    return true;
}

bool lab_read_files(const struct lab *lab, struct snapshot *files, struct error *error) {
    enum { LARGEST_FILE = 16 << 20 };
    struct dirent **entries = NULL;
    int count = lab->files ? scandir(lab->files, &entries, NULL, alphasort) : 0;
    bool done = count >= 0 || error_trouble(error, "Cannot read %s: %m.", lab->files);
    for (int i = 0; i < count; i++) {
        char *path = text_format("%s/%s", lab->files, entries[i]->d_name);
        if (done && !file_is_folder(path)) {
            struct snapshot_file *file = ARRAY_PUSH(
                files->files, (struct snapshot_file){.name = text_copy(entries[i]->d_name)});
            done = file_read(path, LARGEST_FILE, &file->contents, error);
        }
        free(path), free(entries[i]);
    }
    free(entries);
    return done;
}

/* Each run has a folder of its own, so that it finds nothing that an earlier one left. */
static bool lay_out_files(const struct lab *lab, const char *folder, struct error *error) {
    struct snapshot data = {0};
    bool done = lab_read_files(lab, &data, error);
    ARRAY_EACH(file, data.files) {
        char *path = text_format("%s/%s", folder, file->name);
        done = done && file_write(path, text_string(&file->contents), file->contents.length, error);
        free(path);
    }
    snapshot_free(&data);
    return done;
}

static struct case_run execute(const struct case_run_request *request, const char *folder) {
    const struct lab *lab = request->test_case->exercise->lab;
    const struct lab_run *how = &lab->runs.items[request->test_case->plan.run];
    struct words command = {0};
    struct mounts mounts = {0};
    words_add(&command, request->program.path);
    ARRAY_EACH(argument, how->arguments)
        words_add(&command, *argument);
    words_add(&mounts.writable, folder);
    char *input = how->input ? text_format("%s/%s", lab->files, how->input) : NULL;
    struct process_request process = {.command = &command,
                                      .folder = folder,
                                      .environment = &request->answer->environment,
                                      .limits = lab_limits,
                                      .input = input,
                                      .mounts = &mounts};
    if (request->monitor.mode == MONITOR_SKIP)
        process.limits.cpu_seconds = 3 + 2 * request->host_seconds;
    struct case_run run = case_run_execute(request, process);
    run.returned = run.execution.outcome.end == PROCESS_EXITED;
    free(input);
    mounts_free(&mounts);
    words_free(&command);
    return run;
}

static struct case_run run_lab(const struct case_run_request *request) {
    struct error error;
    char *folder = file_make_scratch(&error);
    struct case_run run = folder && lay_out_files(request->test_case->exercise->lab, folder, &error)
                              ? execute(request, folder)
                              : case_run_not_started(error.message);
    if (folder)
        file_remove_scratch(folder);
    free(folder);
    return run;
}

struct case_run lab_run_without_kernels(const struct case_run_request *request,
                                        const struct case_run *whole) {
    enum { SPARE_LAUNCHES = 1000 };
    struct case_run_request again = *request;
    again.monitor = (struct monitor_options){
        .mode = MONITOR_SKIP, .launch = 2 * whole->execution.totals.launches + SPARE_LAUNCHES};
    again.host_seconds = whole->execution.outcome.host_seconds;
    return case_run_answer(&again);
}

static void compare_lines(const struct test_case *test_case, const struct expected *expected,
                          const struct case_run *run, struct findings *findings) {
    const struct lab *lab = test_case->exercise->lab;
    printed_compare(&expected->lines, text_string(&run->execution.outcome.output),
                    lab->relative < 0 ? LAB_FLOAT_TOLERANCE : lab->relative, lab->absolute,
                    test_case->plan.hidden, findings);
}

static const char *find_host_work(const struct test_case *test_case,
                                  const struct expected *expected, const struct case_run *skipped) {
    /* A few right values may lie in memory by chance. */
    enum { LEAST_VALUES = 64 };
    ARRAY_EACH(buffer, expected->buffers)
        if (!buffer->is_given && buffer->values.count >= LEAST_VALUES &&
            buffers_hold(test_case->exercise->lab, buffer, skipped))
            return "The result is in the GPU's memory before any kernel runs, so the host computes "
                   "it.";
    struct findings differences = {0};
    compare_lines(test_case, expected, skipped, &differences);
    bool printed_anyway = expected->lines.count && !differences.count;
    ARRAY_EACH(buffer, expected->buffers)
        printed_anyway &= buffer->is_partial;
    findings_free(&differences);
    return printed_anyway ? "It prints the same results when every launch is skipped, so the "
                            "kernels do not produce them."
                          : NULL;
}

static void check_provenance(struct case_result *judged, const struct staged_answer *answer,
                             const struct expected *expected) {
    struct case_run_request request = case_result_request(judged, answer);
    struct case_run skipped = lab_run_without_kernels(&request, &judged->run);
    const char *message = find_host_work(&judged->test_case, expected, &skipped);
    if (process_was_disturbed(&skipped.execution.outcome))
        trouble_add(&judged->trouble, execution_explain_end(&skipped.execution, &skipped.limits));
    else if (message)
        findings_add(&judged->findings, FINDING_NOT_ON_GPU, "%s", message)->advice =
            text_copy("Let the kernel's threads do this work, and bring back what they produce.");
    else if (expected->is_parallel)
        provenance_judge_sharing(provenance_sharing(&judged->run.execution.totals),
                                 &judged->run.execution, &judged->findings);
    case_run_free(&skipped);
}

static bool compare_lab(struct case_result *judged, const struct staged_answer *answer,
                        struct error *error) {
    const struct test_case *test_case = &judged->test_case;
    struct findings *findings = &judged->findings;
    struct expected expected;
    int status = judged->run.execution.outcome.code;
    /* After an error the results say nothing more, and the error may be the solution's own. */
    if (findings_fail(findings))
        return true;
    bool found = reference_find(test_case, answer->request->settings, &expected, error);
    if (found && execution_record(&judged->run.execution, RECORD_DUMP_CUT))
        findings_add(findings, FINDING_LIMIT,
                     "The buffers that it copies to the host take more than %d MiB.",
                     PROBE_DUMP_BYTES >> 20);
    if (found && !findings_fail(findings))
        buffers_compare(test_case, &expected, &judged->run, findings);
    if (found && !findings_fail(findings))
        compare_lines(test_case, &expected, &judged->run, findings);
    if (found && !findings_fail(findings) && status != expected.status)
        findings_add(findings, FINDING_CRASH,
                     "The program exited with status %d, where %d is expected.", status,
                     expected.status)
            ->advice = text_copy("If an error check ended it, see what it printed.");
    if (found && !findings_fail(findings) && test_case->plan.large)
        check_provenance(judged, answer, &expected);
    expected_free(&expected);
    return found;
}

const struct answer_kind lab_kind = {.stage = stage_lab,
                                     .build = build_lab,
                                     .run_case = run_lab,
                                     .compare = compare_lab,
                                     .finish = function_finish};
