/* An answer that is one function: its row of the table of kinds. */
#include "grader/judge/function.h"

#include "grader/base/json.h"
#include "grader/compile/entry.h"
#include "grader/judge/case_result.h"
#include "grader/judge/driver_run.h"
#include "grader/source/encoding.h"

#include <math.h>
#include <string.h>

/* Such as a document, or the built program: it has a NUL among its first bytes. */
static bool is_binary(const struct snapshot_file *file) {
    enum { FIRST_BYTES = 32 };
    struct text clean = {0};
    encoding_clean(file->contents.bytes, file->contents.length, &clean);
    bool binary = strlen(clean.bytes) < FIRST_BYTES && strlen(clean.bytes) < clean.length;
    text_free(&clean);
    return binary;
}

bool function_stage_with(struct staged_answer *answer, const char *glue, struct result *result) {
    const struct check_request *request = answer->request;
    const struct snapshot_file *file = &request->answer->files.items[0];
    struct error error;
    if (!stage_snapshot(&answer->stage, request->answer, glue, &error)) {
        result_give_up(result, "%s", error.message);
        return false;
    }
    /* The compiler would answer it with pages of noise. */
    if (is_binary(file)) {
        findings_add(&result->findings, FINDING_COMPILE_ERROR,
                     "This is not a text file. The check needs the source code.")
            ->file = text_copy(file->name);
        return false;
    }
    return true;
}

static bool stage_function(struct staged_answer *answer, struct result *result) {
    char *glue = entry_glue(&answer->request->exercise->entry);
    bool staged = function_stage_with(answer, glue, result);
    free(glue);
    return staged;
}

static bool build_function(struct staged_answer *answer, const struct build_plan *plan,
                           struct result *result) {
    (void)result;
    staged_answer_compile(answer, plan, &answer->request->exercise->entry);
    return true;
}

/* The best of a few calls, after one to warm up. Infinite if none was timed. */
static double best_seconds(const struct case_run *timed) {
    double seconds = INFINITY;
    size_t index;
    const json_t *record;
    json_array_foreach(timed->execution.records, index, record)
        if (record_kind_of(record) == RECORD_TIMED)
            seconds = fmin(seconds, json_key_number(record, "nanoseconds") / 1e9);
    return seconds;
}

static void add_timing(timing_list *list, const struct staged_answer *answer,
                       const struct case_result *largest, double seconds) {
    const char *variant = answer->plan.variant;
    if (!isfinite(seconds) || seconds <= 0)
        return;
    char *label = variant
                      ? text_format("%s = %s", answer->request->exercise->variant_macro, variant)
                      : text_copy(largest->label);
    ARRAY_PUSH(*list, (struct result_timing){label, seconds, case_bytes(&largest->test_case)});
}

static void award_speed_level(const struct exercise *exercise, double seconds,
                              struct result *result) {
    const double microseconds = seconds * 1e6, *levels = exercise->speed_levels.items;
    int level = 0, count = (int)exercise->speed_levels.count;
    while (level < count && microseconds <= levels[level])
        level++;
    result->speed_level = level;
    result->speed_levels = count;
    if (level < count)
        result_note(result,
                    "Speed level %d of %d: the kernels take an estimated %.3g us, and the next "
                    "level is %.3g us.",
                    level, count, microseconds, levels[level]);
    else if (count)
        result_note(result, "Speed level %d of %d, the highest.", level, count);
}

/* A real GPU times the largest case on the build without checks. The simulator has estimated it
 * already. */
bool function_finish(struct staged_answer *answer, const struct case_result *largest,
                     struct result *result) {
    if (answer->target == TARGET_SIMULATOR) {
        if (answer->request->exercise->compare_times)
            add_timing(&result->estimates, answer, largest, largest->run.execution.totals.seconds);
        award_speed_level(answer->request->exercise, largest->run.execution.totals.seconds, result);
        return true;
    }
    watcher_tell(&answer->request->watcher, WATCHER_RUNNING, "Timing %s", largest->label);
    struct case_run_request request = case_result_request(largest, answer);
    request.monitor.mode = MONITOR_TIME;
    request.program = staged_answer_program(answer, true, result);
    if (!request.program.path)
        return false;
    struct case_run timed = driver_run(&request);
    add_timing(&result->timings, answer, largest, best_seconds(&timed));
    case_run_free(&timed);
    return true;
}

const struct answer_kind function_kind = {.stage = stage_function,
                                          .build = build_function,
                                          .run_case = driver_run,
                                          .finish = function_finish};
