/* Running an answer, the solution and the known-wrong answers on variations of one case. */
#include "grader/insight/wrong_value.h"

#include "grader/judge/rerun.h"
#include "grader/process/cancel.h"

#include <math.h>
#include <string.h>

struct trial {
    bool passed, is_wrong; /* is_wrong: a wrong value is its first fault */
    size_t size;
    typed_array_list outputs;
    char *printed;
};

static void see_trial(void *context, const struct stage *stage, const struct case_result *judged) {
    (void)stage;
    struct trial *trial = context;
    trial->passed = case_result_verdict(judged) == VERDICT_PASS;
    trial->is_wrong =
        judged->findings.count && judged->findings.items[0].kind == FINDING_WRONG_RESULT;
    trial->size = case_size(&judged->test_case);
    ARRAY_EACH(output, judged->run.outputs)
        ARRAY_PUSH(trial->outputs, typed_array_copy(output));
    if (judged->test_case.checks_printed)
        trial->printed = text_copy(text_string(&judged->run.execution.outcome.output));
}

static void trial_free(struct trial *trial) {
    ARRAY_EACH(output, trial->outputs)
        typed_array_free(output);
    ARRAY_FREE(trial->outputs);
    free(trial->printed);
}

/* `other` is one of the exercise's answers, or NULL for the request's own. */
static struct trial try(struct check_request request, const struct choice *choice,
                        const struct answer *other, struct case_limits limits) {
    struct trial trial = {0};
    struct snapshot files = {0};
    struct error ignored;
    if (cancel_requested() || (other && !answer_read(request.exercise, other, &files, &ignored)))
        return trial;
    request.answer = other ? &files : request.answer;
    request.limits = limits;
    struct trouble trouble = rerun_case(
        &request, &(struct rerun){.index = choice->index,
                                  .variant = choice->variant,
                                  .plain = request.exercise->cases.items[choice->index].large,
                                  .see = see_trial,
                                  .context = &trial});
    trouble_free(&trouble);
    snapshot_free(&files);
    return trial;
}

static bool still_fails(const struct check_request *request, const struct choice *choice,
                        struct case_limits limits, size_t *size) {
    struct trial trial = try(*request, choice, NULL, limits);
    *size = trial.size;
    trial_free(&trial);
    return trial.is_wrong;
}

/* Doubles the extent until the answer fails, and then halves the gap. 0 if it never does. */
static int64_t least_extent(const struct check_request *request, const struct choice *choice,
                            bool readable) {
    enum { LARGEST_EXTENT = 1 << 16 };
    int64_t passing = 0, failing = 1;
    size_t size = 0, before = SIZE_MAX;
    for (; !still_fails(request, choice, (struct case_limits){failing, readable}, &size);
         failing *= 2) {
        if (failing == LARGEST_EXTENT || (size == before && failing > (int64_t)size))
            return 0;
        passing = failing;
        before = size;
    }
    while (passing + 1 < failing) {
        int64_t middle = passing + (failing - passing) / 2;
        *(still_fails(request, choice, (struct case_limits){middle, readable}, &size) ? &failing
                                                                                      : &passing) =
            middle;
    }
    return failing;
}

/* A lesson may promise things of its sizes and values that these limits do not keep. If the
 * solution fails too, that has happened. */
struct case_limits wrong_value_shrink(const struct check_request *request,
                                      const struct choice *choice) {
    for (int readable = true; readable >= false; readable--) {
        struct case_limits limits = {least_extent(request, choice, readable), readable};
        struct trial solution = limits.extent
                                    ? try(*request, choice, &request->exercise->solution, limits)
                                    : (struct trial){0};
        trial_free(&solution);
        if (solution.passed)
            return limits;
    }
    return (struct case_limits){0};
}

static bool are_alike(const struct typed_array *one, const struct typed_array *other) {
    const double rounding = 1e-4;
    bool alike = one->count == other->count;
    for (size_t i = 0; alike && i < one->count; i++) {
        double a = typed_array_real(one, i), b = typed_array_real(other, i);
        alike = a == b || (isnan(a) && isnan(b)) ||
                (element_is_real(one->type) && fabs(a - b) <= rounding * (fabs(a) + rounding));
    }
    return alike;
}

static bool have_same_outputs(const struct trial *one, const struct trial *other) {
    bool same = one->is_wrong && other->is_wrong && one->outputs.count == other->outputs.count &&
                (!one->printed || (other->printed && strcmp(one->printed, other->printed) == 0));
    for (size_t i = 0; same && i < one->outputs.count; i++)
        same = are_alike(&one->outputs.items[i], &other->outputs.items[i]);
    return same;
}

const char *wrong_value_question(const struct check_request *request, const struct choice *choice) {
    struct trial own = try(*request, choice, NULL, (struct case_limits){0});
    const char *question = NULL;
    ARRAY_EACH(answer, request->exercise->answers) {
        if (question || !answer->ask || !own.is_wrong)
            continue;
        struct trial known = try(*request, choice, answer, (struct case_limits){0});
        question = have_same_outputs(&own, &known) ? answer->ask : NULL;
        trial_free(&known);
    }
    trial_free(&own);
    return question;
}
