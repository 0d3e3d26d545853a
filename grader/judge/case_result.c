/* Runs one test case and turns its outcome into findings. */
#include "grader/judge/case_result.h"

#include "grader/judge/compare.h"
#include "grader/judge/kind.h"
#include "grader/judge/solved.h"

#include <math.h>
#include <string.h>

enum { SHOWN_OUTPUT = 8 << 10 };

static void blame_lesson(struct case_result *judged, const struct error *error) {
    trouble_add(&judged->trouble,
                trouble_because("The lesson is at fault, not your answer. %s", error->message));
}

struct case_result case_result_make(const struct check_request *request, size_t index,
                                    const char *variant) {
    const struct exercise *exercise = request->exercise;
    struct case_result judged = {0};
    struct test_case made;
    struct error error;
    if (!case_make_within(exercise, index, request->seed, request->limits, &made, &error) ||
        !solved_fill(request, &made, &error)) {
        case_free(&made);
        blame_lesson(&judged, &error);
        return judged;
    }
    judged.test_case = made;
    judged.test_case.variant = variant;
    judged.label = variant ? text_format("%s = %s%s%s", exercise->variant_macro, variant,
                                         *made.label ? ", " : "", made.label)
                           : text_copy(made.label);
    return judged;
}

struct case_run_request case_result_request(const struct case_result *judged,
                                            const struct staged_answer *answer) {
    return (struct case_run_request){
        .answer = answer, .program = judged->program, .test_case = &judged->test_case};
}

void case_result_run(struct case_result *judged, const struct staged_answer *answer,
                     struct built_program program, const struct options *recording) {
    const struct test_case *test_case = &judged->test_case;
    struct case_run *run = &judged->run;
    judged->program = program;
    struct case_run_request request = case_result_request(judged, answer);
    request.recording = recording;
    *run = case_run_answer(&request);
    trouble_add(&judged->trouble, case_run_explain_end(run, test_case));
    findings_absorb(&judged->findings, &run->execution.findings);
    ARRAY_EACH(finding, judged->findings)
        if (finding_set_has(test_case->exercise->raised, finding->kind) && !finding->doubtful)
            finding->severity = SEVERITY_ERROR;
    struct error error;
    if (run->returned && !trouble_happened(&judged->trouble) &&
        !findings_find(&judged->findings, FINDING_UNSUPPORTED) &&
        !(answer->kind->compare ? answer->kind->compare(judged, answer, &error)
                                : compare_case(test_case, run->outputs.items,
                                               text_string(&run->execution.outcome.output),
                                               &judged->findings, &error)))
        blame_lesson(judged, &error);
    findings_order(&judged->findings);
}

/* A rule is measured on each large case of each variant. The result keeps the first figure that
 * breaks it, or else the one that comes nearest to its limit. */
static void take_measure(const struct rule_outcome *outcome, const char *label,
                         struct result *result) {
    bool budget = outcome->rule->budget;
    struct result_measure measure = {
        .value = budget ? outcome->figure : NAN,
        .least = budget && outcome->at_least ? outcome->limit : -INFINITY,
        .most = budget && !outcome->at_least ? outcome->limit : INFINITY,
        .kept = outcome->kept};
    ARRAY_EACH(earlier, result->measures) {
        if (strcmp(earlier->rule, outcome->rule->statement) != 0)
            continue;
        measure.rule = earlier->rule;
        bool worse = outcome->at_least
                         ? measure.value * earlier->least < earlier->value * measure.least
                         : measure.value * earlier->most > earlier->value * measure.most;
        if (earlier->kept && (!measure.kept || worse)) {
            free(earlier->test_case);
            measure.test_case = text_copy(label);
            *earlier = measure;
        }
        return;
    }
    measure.rule = text_copy(outcome->rule->statement);
    measure.test_case = text_copy(label);
    ARRAY_PUSH(result->measures, measure);
}

void case_result_apply_rules(struct case_result *judged) {
    const struct execution *execution = &judged->run.execution;
    if (!judged->test_case.exercise->rules.count)
        return;
    if (execution->records_cut) {
        findings_add(&judged->findings, FINDING_LIMIT,
                     "The program made too many launches and copies for its rules to be measured.")
            ->advice = text_copy("Let one launch or copy handle many elements.");
        return;
    }
    struct error error;
    if (!case_apply_rules(&judged->test_case, execution->records, &judged->rules, &error))
        blame_lesson(judged, &error);
}

void case_result_add_broken_rules(struct case_result *judged, const struct stage *stage) {
    ARRAY_EACH(outcome, judged->rules) {
        if (outcome->kept)
            continue;
        struct finding *finding =
            findings_add(&judged->findings, FINDING_RULE, "%s", outcome->message);
        finding->line = outcome->line;
        finding->file = outcome->line && outcome->file ? stage_show(stage, outcome->file) : NULL;
    }
}

enum verdict case_result_verdict(const struct case_result *judged) {
    if (!judged->program.path || judged->trouble.cancelled)
        return VERDICT_ERROR;
    if (findings_fail(&judged->findings))
        return VERDICT_FAIL;
    return judged->trouble.reason || findings_find(&judged->findings, FINDING_UNSUPPORTED)
               ? VERDICT_ERROR
               : VERDICT_PASS;
}

bool case_result_shows_pattern(const struct case_result *judged) {
    enum { FEW_ELEMENTS = 8, FEW_BLOCKS = 3 };
    const struct finding *cause = &judged->findings.items[0];
    if (judged->test_case.plan.hidden)
        return false;
    if (judged->test_case.exercise->lab)
        return true;
    if (cause->kind == FINDING_OUT_OF_BOUNDS && cause->range.block_size)
        return cause->range.blocks >= FEW_BLOCKS ||
               (cause->range.elements >= 1000 && cause->range.blocks > 0);
    return (cause->kind != FINDING_WRONG_RESULT && cause->kind != FINDING_OUT_OF_BOUNDS) ||
           case_size(&judged->test_case) >= FEW_ELEMENTS;
}

static void keep_output(const struct case_result *judged, bool failed, struct result *result) {
    const struct process_outcome *outcome = &judged->run.execution.outcome;
    if (result->output && !failed)
        return;
    struct text both = {0};
    /* What a hidden case makes a program print could give its values away. */
    if (!judged->test_case.plan.hidden)
        text_add_format(&both, "%.*s%.*s", SHOWN_OUTPUT / 2, text_string(&outcome->errors),
                        SHOWN_OUTPUT, text_string(&outcome->output));
    text_replace(&result->output, both.length ? text_printable(both.bytes, both.length) : NULL);
    text_replace(&result->output_case, both.length ? text_copy(judged->label) : NULL);
    text_free(&both);
}

enum verdict case_result_report(struct case_result *judged, struct result *result) {
    enum verdict verdict = case_result_verdict(judged);
    /* What smaller cases warned of, this one shows too. */
    if (verdict == VERDICT_FAIL)
        findings_free(&result->findings);
    ARRAY_EACH(finding, judged->findings)
        if (*judged->label)
            text_replace(&finding->test_case, text_copy(judged->label));
    findings_absorb(&result->findings, &judged->findings);
    ARRAY_EACH(outcome, judged->rules)
        if (!outcome->skipped)
            take_measure(outcome, judged->label, result);
    rule_outcomes_free(&judged->rules);
    result_add_trouble(result, judged->trouble);
    judged->trouble = (struct trouble){0};
    keep_output(judged, verdict == VERDICT_FAIL, result);
    return verdict;
}

void case_result_free(struct case_result *judged) {
    case_run_free(&judged->run);
    findings_free(&judged->findings);
    rule_outcomes_free(&judged->rules);
    trouble_free(&judged->trouble);
    if (judged->label)
        case_free(&judged->test_case);
    free(judged->label);
    *judged = (struct case_result){0};
}
