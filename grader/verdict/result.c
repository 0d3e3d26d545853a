/* Results: the verdict, and JSON both ways. */
#include "grader/verdict/result.h"

#include "grader/base/json.h"
#include "grader/base/text.h"

#include <math.h>
#include <string.h>

static const char *const verdict_names[] = {
    [VERDICT_ERROR] = "error", [VERDICT_PASS] = "pass", [VERDICT_FAIL] = "fail"};

const char *verdict_name(enum verdict verdict) {
    return verdict_names[verdict];
}

bool verdict_parse(const char *name, enum verdict *verdict) {
    for (size_t i = 0; i < COUNT_OF(verdict_names); i++)
        if (strcmp(name, verdict_names[i]) == 0) {
            *verdict = (enum verdict)i;
            return true;
        }
    return false;
}

enum status verdict_status(enum verdict verdict) {
    return verdict == VERDICT_PASS   ? STATUS_SUCCESS
           : verdict == VERDICT_FAIL ? STATUS_FAIL
                                     : STATUS_COULD_NOT_TELL;
}

void result_conclude(struct result *result) {
    findings_order(&result->findings);
    if (result->cancelled) {
        findings_free(&result->findings);
        text_replace(&result->reason, text_copy("It was cancelled."));
    }
    if (findings_fail(&result->findings))
        result->verdict = VERDICT_FAIL;
    else if (result->reason || findings_find(&result->findings, FINDING_UNSUPPORTED))
        result->verdict = VERDICT_ERROR;
    else
        result->verdict = result->exited && result->exit_status ? VERDICT_FAIL : VERDICT_PASS;
}

void result_give_up(struct result *result, const char *format, ...) {
    if (result->reason)
        return;
    va_list arguments;
    va_start(arguments, format);
    result->reason = text_format_list(format, arguments);
    va_end(arguments);
}

void result_add_trouble(struct result *result, struct trouble trouble) {
    result->cancelled |= trouble.cancelled;
    if (trouble.reason)
        result_give_up(result, "%s", trouble.reason);
    trouble_free(&trouble);
}

void result_note(struct result *result, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *note = text_format_list(format, arguments);
    va_end(arguments);
    ARRAY_EACH(earlier, result->notes)
        if (strcmp(*earlier, note) == 0) {
            free(note);
            return;
        }
    ARRAY_PUSH(result->notes, note);
}

/* The list under `key`, which appears with its first item. */
static void append(json_t *json, const char *key, json_t *item) {
    if (!json_object_get(json, key))
        json_object_set_new(json, key, json_array());
    json_array_append_new(json_object_get(json, key), item);
}

static json_t *measure_to_json(const struct result_measure *measure) {
    json_t *json = json_object();
    json_put_text(json, "rule", measure->rule);
    json_put_finite(json, "value", measure->value);
    json_put_finite(json, "least", measure->least);
    json_put_finite(json, "most", measure->most);
    json_put_text(json, "case", measure->test_case);
    if (measure->has_solution)
        json_put_finite(json, "solution", measure->solution);
    json_object_set_new(json, "kept", json_boolean(measure->kept));
    return json;
}

static json_t *timing_to_json(const struct result_timing *timing) {
    json_t *json = json_object();
    json_put_text(json, "label", timing->label);
    json_put_finite(json, "seconds", timing->seconds);
    json_put_finite(json, "bytes", timing->bytes);
    json_put_finite(json, "gb_per_second", timing->bytes / timing->seconds / 1e9);
    return json;
}

static void put_timings(json_t *json, const char *key, const timing_list *timings) {
    ARRAY_EACH(timing, *timings)
        append(json, key, timing_to_json(timing));
}

static void get_timings(const json_t *json, const char *key, timing_list *timings) {
    size_t index;
    const json_t *item;
    json_array_foreach(json_object_get(json, key), index, item)
        ARRAY_PUSH(*timings, (struct result_timing){json_key_printable(item, "label"),
                                                    json_key_number(item, "seconds"),
                                                    json_key_number(item, "bytes")});
}

static void free_timings(timing_list *timings) {
    ARRAY_EACH(timing, *timings)
        free(timing->label);
    ARRAY_FREE(*timings);
}

json_t *result_to_json(const struct result *result) {
    json_t *json = json_pack("{sssss[]}", "verdict", verdict_name(result->verdict), "backend",
                             backend_name(result->backend), "findings");
    ARRAY_EACH(finding, result->findings)
        append(json, "findings", finding_to_json(finding));
    json_put_text(json, "reason", result->reason);
    json_put_text(json, "device", result->device);
    if (result->cancelled)
        json_object_set_new(json, "cancelled", json_true());
    if (result->seed || result->cases_total)
        json_object_set_new(json, "seed", json_integer((json_int_t)result->seed));
    if (result->cases_total)
        json_object_set_new(
            json, "cases",
            json_pack("{sisi}", "passed", result->cases_passed, "total", result->cases_total));
    if (result->only_over_budget)
        json_object_set_new(json, "only_over_budget", json_true());
    if (result->speed_levels)
        json_object_set_new(
            json, "speed",
            json_pack("{sisi}", "level", result->speed_level, "levels", result->speed_levels));
    if (result->exited)
        json_object_set_new(json, "exit_status", json_integer(result->exit_status));
    ARRAY_EACH(note, result->notes)
        append(json, "notes", json_printable(*note));
    ARRAY_EACH(measure, result->measures)
        append(json, "measures", measure_to_json(measure));
    put_timings(json, "timings", &result->timings);
    put_timings(json, "estimates", &result->estimates);
    put_timings(json, "comparison", &result->comparison);
    json_put_text(json, "output", result->output);
    json_put_text(json, "output_case", result->output_case);
    json_put_text(json, "compiler_output", result->compiler_output);
    return json;
}

static double number_or(const json_t *json, const char *key, double missing) {
    return json_is_number(json_object_get(json, key)) ? json_key_number(json, key) : missing;
}

static void lists_from_json(const json_t *json, struct result *result) {
    size_t index;
    const json_t *item;
    json_array_foreach(json_object_get(json, "findings"), index, item) {
        struct finding finding;
        if (finding_from_json(item, &finding))
            ARRAY_PUSH(result->findings, finding);
    }
    json_array_foreach(json_object_get(json, "notes"), index, item)
        if (json_is_string(item))
            ARRAY_PUSH(result->notes,
                       text_printable(json_string_value(item), json_string_length(item)));
    json_array_foreach(json_object_get(json, "measures"), index, item)
        ARRAY_PUSH(result->measures,
                   (struct result_measure){.rule = json_key_printable(item, "rule"),
                                           .test_case = json_key_printable(item, "case"),
                                           .has_solution =
                                               json_is_number(json_object_get(item, "solution")),
                                           .solution = json_key_number(item, "solution"),
                                           .value = number_or(item, "value", NAN),
                                           .least = number_or(item, "least", -INFINITY),
                                           .most = number_or(item, "most", INFINITY),
                                           .kept = json_is_true(json_object_get(item, "kept"))});
    get_timings(json, "timings", &result->timings);
    get_timings(json, "estimates", &result->estimates);
    get_timings(json, "comparison", &result->comparison);
}

bool result_from_json(const json_t *json, struct result *result) {
    enum verdict verdict;
    if (!verdict_parse(json_key_string(json, "verdict"), &verdict))
        return false;
    const json_t *cases = json_object_get(json, "cases");
    *result = (struct result){
        .verdict = verdict,
        .seed = (uint64_t)json_key_integer(json, "seed"),
        .cancelled = json_is_true(json_object_get(json, "cancelled")),
        .reason = json_key_printable(json, "reason"),
        .device = json_key_printable(json, "device"),
        .cases_passed = (int)json_key_integer(cases, "passed"),
        .cases_total = (int)json_key_integer(cases, "total"),
        .only_over_budget = json_is_true(json_object_get(json, "only_over_budget")),
        .speed_level = (int)json_key_integer(json_object_get(json, "speed"), "level"),
        .speed_levels = (int)json_key_integer(json_object_get(json, "speed"), "levels"),
        .compiler_output = json_key_printable(json, "compiler_output"),
        .output = json_key_printable(json, "output"),
        .output_case = json_key_printable(json, "output_case"),
        .exited = json_is_integer(json_object_get(json, "exit_status")),
        .exit_status = (int)json_key_integer(json, "exit_status"),
    };
    backend_parse(json_key_string(json, "backend"), &result->backend);
    lists_from_json(json, result);
    return true;
}

void result_free(struct result *result) {
    free(result->reason);
    free(result->device);
    findings_free(&result->findings);
    ARRAY_EACH(note, result->notes)
        free(*note);
    ARRAY_FREE(result->notes);
    ARRAY_EACH(measure, result->measures)
        free(measure->rule), free(measure->test_case);
    ARRAY_FREE(result->measures);
    free_timings(&result->timings);
    free_timings(&result->estimates);
    free_timings(&result->comparison);
    free(result->compiler_output);
    free(result->output);
    free(result->output_case);
    *result = (struct result){0};
}
