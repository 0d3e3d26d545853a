/* The solution's figures, to stand beside an answer's. */
#include "grader/insight/choice.h"
#include "grader/insight/record.h"
#include "grader/judge/rerun.h"

#include <math.h>
#include <string.h>

static void see_solution(void *context, const struct stage *stage,
                         const struct case_result *judged) {
    (void)stage;
    struct result *checked = context;
    rule_outcome_list outcomes = {0};
    struct error ignored;
    if (judged->run.returned)
        case_apply_rules(&judged->test_case, judged->run.execution.records, &outcomes, &ignored);
    ARRAY_EACH(measure, checked->measures)
        ARRAY_EACH(outcome, outcomes)
            if (outcome->rule->budget && measure->rule &&
                strcmp(measure->rule, outcome->rule->statement) == 0 &&
                strcmp(measure->test_case ? measure->test_case : "", judged->label) == 0) {
                measure->has_solution = true;
                measure->solution = outcome->figure;
            }
    rule_outcomes_free(&outcomes);
}

void record_solution_figures(const struct check_request *request, struct result *checked) {
    const struct exercise *exercise = request->exercise;
    struct snapshot solution = {0};
    struct error ignored;
    if (!exercise_is_function(exercise) || !checked->measures.count ||
        !answer_read(exercise, &exercise->solution, &solution, &ignored))
        return;
    struct check_request solved = *request;
    solved.answer = &solution;
    ARRAY_EACH(measure, checked->measures) {
        struct choice choice;
        struct trouble trouble = {0};
        if (isfinite(measure->value) && !measure->has_solution &&
            choice_by_label(request, measure->test_case ? measure->test_case : "", true, &choice))
            trouble = rerun_case(&solved, &(struct rerun){.index = choice.index,
                                                          .variant = choice.variant,
                                                          .plain = true,
                                                          .see = see_solution,
                                                          .context = checked});
        trouble_free(&trouble);
    }
    snapshot_free(&solution);
}

struct timing_taken {
    const char *label;
    timing_list *list;
};

/* A version that gives wrong values has no time worth showing. */
static void see_time(void *context, const struct stage *stage, const struct case_result *judged) {
    (void)stage;
    const struct timing_taken *taken = context;
    double seconds = judged->run.execution.totals.seconds;
    if (case_result_verdict(judged) == VERDICT_PASS && seconds > 0)
        ARRAY_PUSH(*taken->list, (struct result_timing){text_copy(taken->label), seconds,
                                                        case_bytes(&judged->test_case)});
}

/* Adds the version to the comparison, and gives its seconds; or NaN. */
static double compare_version(struct check_request request, const struct snapshot *files,
                              const char *label, timing_list *comparison) {
    const struct exercise *exercise = request.exercise;
    struct options options = options_usual();
    size_t before = comparison->count;
    options.timed = true;
    request.answer = files;
    struct trouble trouble = rerun_case(
        &request,
        &(struct rerun){.index = exercise->cases.count - 1,
                        .variant = exercise->variant_macro ? exercise->variants.items[0] : NULL,
                        .plain = true,
                        .options = &options,
                        .see = see_time,
                        .context = &(struct timing_taken){label, comparison}});
    trouble_free(&trouble);
    return comparison->count > before ? comparison->items[before].seconds : NAN;
}

static double compare_given(const struct check_request *request, const struct answer *given,
                            const char *label, timing_list *comparison) {
    struct snapshot files = {0};
    struct error ignored;
    double seconds = answer_read(request->exercise, given, &files, &ignored)
                         ? compare_version(*request, &files, label, comparison)
                         : NAN;
    snapshot_free(&files);
    return seconds;
}

void record_comparison(const struct check_request *request, struct result *checked) {
    const double several = 2;
    const struct exercise *exercise = request->exercise;
    if (checked->verdict != VERDICT_PASS || checked->backend != BACKEND_SIM ||
        !exercise_is_function(exercise) || !exercise->graded || checked->comparison.count)
        return;
    compare_given(request, &exercise->template, "the template", &checked->comparison);
    double yours = compare_version(*request, request->answer, "yours", &checked->comparison);
    double solution =
        compare_given(request, &exercise->solution, "the solution", &checked->comparison);
    if (yours > several * solution)
        result_note(checked,
                    "Your answer is right, but is estimated to take %.1f times as long as "
                    "the solution. The profile says why.",
                    yours / solution);
}

bool record_breaks_budget(const struct result *checked) {
    ARRAY_EACH(measure, checked->measures)
        if (!measure->kept && isfinite(measure->value))
            return true;
    return false;
}
