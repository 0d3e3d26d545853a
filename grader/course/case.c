/* Asks an exercise's script for its cases, and for its judgement of outputs and counts. */
#include "grader/course/case.h"

#include <math.h>
#include <string.h>

#include "grader/course/course.h"
#include "grader/course/lab.h"
#include "grader/course/lua/script.h"
#include "grader/course/reply.h"
#include "simulator/protocol/gpu.h"

static struct script_call call_on(const struct exercise *exercise, const char *function) {
    return (struct script_call){.function = function,
                                .seconds = SCRIPT_LENGTHY,
                                .request =
                                    json_pack("{sI}", "step", (json_int_t)exercise->part + 1)};
}

static json_t *describe(const struct parameter *parameter) {
    return json_pack("{ss ss sb sb}", "name", parameter->name, "type",
                     element_name(parameter->type), "pointer", parameter->pointer, "constant",
                     parameter->constant);
}

static struct argument read_argument(struct script_call *call, const struct parameter *parameter,
                                     const json_t *made) {
    const json_t *value = json_object_get(made, "value");
    const json_t *expected = json_object_get(made, "expected");
    struct argument argument = {.parameter = parameter,
                                .expected = script_take_array(call, expected),
                                .terms = script_take_array(call, json_object_get(made, "terms")),
                                .relative = json_key_number(made, "relative"),
                                .absolute = json_key_number(made, "absolute"),
                                .columns = (size_t)json_key_integer(made, "columns"),
                                .from_solution = reply_flag(made, "from_solution"),
                                .picture = reply_flag(made, "picture")};
    argument.value = value
                         ? script_take_array(call, value)
                         : typed_array_new(parameter->type, (size_t)json_key_integer(made, "room"));
    if (reply_flag(made, "output"))
        argument.direction = value ? DIRECTION_IN_OUT : DIRECTION_OUT;
    if (expected || argument.from_solution)
        argument.comparison = reply_flag(made, "unordered") ? COMPARE_UNORDERED : COMPARE_IN_ORDER;
    if (expected && argument.comparison == COMPARE_UNORDERED)
        typed_array_sort(&argument.expected);
    return argument;
}

static char *make_label(const struct test_case *test_case) {
    struct text label = {0};
    ARRAY_EACH(argument, test_case->arguments) {
        if (argument->parameter->pointer || element_is_real(argument->parameter->type))
            continue;
        char *value = typed_array_format(&argument->value, 0);
        text_add_format(&label, "%s%s = %s", label.length ? ", " : "", argument->parameter->name,
                        value);
        free(value);
    }
    return text_take(&label);
}

static void read_case(struct script_call *call, struct test_case *made) {
    const struct signature *entry = &made->exercise->entry;
    const json_t *arguments = json_object_get(call->reply, "arguments");
    const json_t *printed = json_object_get(call->reply, "printed"), *line;
    for (size_t i = 0; i < entry->parameters.count; i++)
        ARRAY_PUSH(made->arguments,
                   read_argument(call, &entry->parameters.items[i], json_array_get(arguments, i)));
    if (entry->returns)
        made->result =
            read_argument(call, &entry->result, json_array_get(arguments, entry->parameters.count));
    made->checks_printed = printed != NULL;
    REPLY_EACH(line, printed)
        ARRAY_PUSH(made->printed, text_copy(json_string_value(line)));
    made->verified = reply_flag(call->reply, "verified");
    made->label = make_label(made);
}

static char *label_run(const struct lab *lab, const struct case_plan *plan) {
    const struct lab_run *run = &lab->runs.items[plan->run];
    struct text label = {0};
    if (plan->hidden)
        return text_format("hidden run %zu", plan->run + 1);
    ARRAY_EACH(argument, run->arguments)
        text_add_format(&label, "%s %s", label.length ? "" : "arguments", *argument);
    if (run->input)
        text_add_format(&label, "%sinput %s", label.length ? ", " : "", run->input);
    return text_take(&label);
}

bool case_make(const struct exercise *exercise, size_t index, uint64_t seed, struct test_case *made,
               struct error *error) {
    return case_make_within(exercise, index, seed, (struct case_limits){0}, made, error);
}

bool case_make_within(const struct exercise *exercise, size_t index, uint64_t seed,
                      struct case_limits limits, struct test_case *made, struct error *error) {
    *made = (struct test_case){
        .exercise = exercise, .index = index, .plan = exercise->cases.items[index]};
    if (exercise->lab) {
        made->label = label_run(exercise->lab, &made->plan);
        return true;
    }
    struct script_call call = call_on(exercise, "case");
    json_t *parameters = json_array();
    ARRAY_EACH(parameter, exercise->entry.parameters)
        json_array_append_new(parameters, describe(parameter));
    json_object_set_new(call.request, "parameters", parameters);
    json_object_set_new(call.request, "index", json_integer((json_int_t)index + 1));
    json_object_set_new(call.request, "seed", json_integer((json_int_t)seed));
    json_put_nonzero(call.request, "extent", limits.extent);
    json_object_set_new(call.request, "readable", json_boolean(limits.readable));
    if (exercise->entry.returns)
        json_object_set_new(call.request, "result", describe(&exercise->entry.result));
    bool done = script_call(exercise->lesson->script, NULL, &call, error);
    if (done)
        read_case(&call, made);
    script_call_free(&call);
    return done;
}

static void argument_free(struct argument *argument) {
    typed_array_free(&argument->value);
    typed_array_free(&argument->expected);
    typed_array_free(&argument->terms);
}

void case_free(struct test_case *test_case) {
    ARRAY_EACH(argument, test_case->arguments)
        argument_free(argument);
    ARRAY_FREE(test_case->arguments);
    argument_free(&test_case->result);
    string_list_free(&test_case->printed);
    free(test_case->label);
    test_case->label = NULL;
}

double argument_allowance(const struct argument *argument, size_t index) {
    double size = fabs(typed_array_real(&argument->expected, index));
    if (!isfinite(size))
        return 0;
    if (argument->terms.count)
        size = fmax(
            size, fabs(typed_array_real(&argument->terms, argument->terms.count > 1 ? index : 0)));
    return argument->absolute + argument->relative * size;
}

bool argument_accepts(const struct argument *argument, const struct typed_array *actual,
                      size_t index) {
    const struct typed_array *expected = &argument->expected;
    double wanted = typed_array_real(expected, index), got = typed_array_real(actual, index);
    if (element_is_real(expected->type)
            ? got == wanted || (isnan(got) && isnan(wanted))
            : typed_array_integer(actual, index) == typed_array_integer(expected, index))
        return true;
    double allowance = argument_allowance(argument, index);
    return allowance > 0 && fabs(got - wanted) <= allowance;
}

static void add_named(struct script_call *call, json_t *named, const char *name, bool pointer,
                      const struct typed_array *values) {
    json_object_set_new(
        named, name,
        json_pack("{so sb}", "values", script_give_array(call, values), "pointer", pointer));
}

static void add_inputs(struct script_call *call, const struct test_case *test_case) {
    json_t *inputs = json_object();
    ARRAY_EACH(argument, test_case->arguments)
        if (argument->direction != DIRECTION_OUT)
            add_named(call, inputs, argument->parameter->name, argument->parameter->pointer,
                      &argument->value);
    json_object_set_new(call->request, "inputs", inputs);
}

bool case_verify(const struct test_case *test_case, const struct typed_array *outputs,
                 char **complaint, struct error *error) {
    *complaint = NULL;
    if (!test_case->verified)
        return true;
    const struct exercise *exercise = test_case->exercise;
    struct script_call call = call_on(exercise, "verify");
    json_t *named = json_object();
    for (size_t i = 0; i < test_case->arguments.count; i++) {
        const struct argument *argument = &test_case->arguments.items[i];
        if (argument->direction != DIRECTION_IN)
            add_named(&call, named, argument->parameter->name, true, &outputs[i]);
    }
    if (exercise->entry.returns)
        add_named(&call, named, "returns", false, &outputs[test_case->arguments.count]);
    json_object_set_new(call.request, "outputs", named);
    add_inputs(&call, test_case);
    bool done = script_call(exercise->lesson->script, NULL, &call, error);
    *complaint = reply_prose(json_object_get(call.reply, "complaint"));
    script_call_free(&call);
    return done;
}

bool case_apply_rules(const struct test_case *test_case, const json_t *records,
                      rule_outcome_list *outcomes, struct error *error) {
    const struct exercise *exercise = test_case->exercise;
    *outcomes = (rule_outcome_list){0};
    if (exercise->rules.count == 0)
        return true;
    struct script_call call = call_on(exercise, "rules");
    json_object_set_new(call.request, "records",
                        records ? json_incref((json_t *)records) : json_array());
    json_object_set_new(call.request, "index", json_integer((json_int_t)test_case->index + 1));
    json_object_set_new(call.request, "variant", json_string(test_case->variant));
    json_object_set_new(call.request, "gpu",
                        json_pack("{si si}", "compute_units", (int)gpu_mi210.compute_units,
                                  "warp_size", GPU_WAVE_SIZE));
    add_inputs(&call, test_case);
    bool done = script_call(exercise->lesson->script, NULL, &call, error);
    for (size_t i = 0; done && i < exercise->rules.count; i++) {
        const json_t *outcome = json_array_get(call.reply, i);
        ARRAY_PUSH(*outcomes, (struct rule_outcome){
                                  .rule = &exercise->rules.items[i],
                                  .kept = reply_flag(outcome, "kept"),
                                  .skipped = reply_flag(outcome, "skipped"),
                                  .message = reply_prose(json_object_get(outcome, "message")),
                                  .file = reply_string(outcome, "file"),
                                  .line = (int)json_key_integer(outcome, "line"),
                                  .figure = json_object_get(outcome, "figure")
                                                ? json_key_number(outcome, "figure")
                                                : NAN,
                                  .limit = json_key_number(outcome, "limit"),
                                  .at_least = reply_flag(outcome, "at_least"),
                                  .may_be_folded = reply_flag(outcome, "may_be_folded")});
    }
    script_call_free(&call);
    return done;
}

void rule_outcomes_free(rule_outcome_list *outcomes) {
    ARRAY_EACH(outcome, *outcomes) {
        free(outcome->message);
        free(outcome->file);
    }
    ARRAY_FREE(*outcomes);
}

size_t case_slot_count(const struct test_case *test_case) {
    return test_case->arguments.count + test_case->exercise->entry.returns;
}

const struct argument *case_slot(const struct test_case *test_case, size_t index) {
    return index < test_case->arguments.count ? &test_case->arguments.items[index]
                                              : &test_case->result;
}

double case_bytes(const struct test_case *test_case) {
    double bytes = 0;
    ARRAY_EACH(argument, test_case->arguments)
        bytes += (double)typed_array_size(&argument->value) * argument->parameter->pointer *
                 (argument->direction == DIRECTION_IN_OUT ? 2 : 1);
    return bytes;
}

size_t case_size(const struct test_case *test_case) {
    size_t size = test_case->printed.count;
    ARRAY_EACH(argument, test_case->arguments)
        size = argument->value.count > size ? argument->value.count : size;
    return size;
}
