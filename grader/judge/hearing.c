/* One case, heard. */
#include "grader/judge/hearing.h"

#include "grader/judge/compare.h"

#include <math.h>
#include <string.h>

enum { SHOWN_OUTPUT = 8 << 10 };

static void blame_lesson(const struct error *error, struct result *result) {
    result_give_up(result, "The lesson is at fault, not your answer. %s", error->message);
}

bool hearing_open(struct hearing *hearing, const struct exercise *exercise, size_t index,
                  uint64_t seed, const char *variant, struct result *result) {
    *hearing = (struct hearing){0};
    struct error error;
    if (!case_make(exercise, index, seed, &hearing->test_case, &error)) {
        blame_lesson(&error, result);
        return false;
    }
    hearing->test_case.variant = variant;
    const char *label = hearing->test_case.label;
    hearing->label = variant ? text_format("%s = %s%s%s", exercise->variant_macro, variant,
                                           *label ? ", " : "", label)
                             : text_copy(label);
    return true;
}

void hearing_run(struct hearing *hearing, const struct bench *bench, const char *program,
                 enum flavour flavour, struct result *result) {
    const struct test_case *test_case = &hearing->test_case;
    trial_free(&hearing->trial);
    findings_free(&hearing->findings);
    hearing->request = (struct trial_request){.bench = bench,
                                              .program = program,
                                              .flavour = flavour,
                                              .test_case = test_case,
                                              .options = hearing->recording,
                                              .keeps_findings = hearing->recording != NULL};
    hearing->trial = trial_run(&hearing->request);
    struct trial *trial = &hearing->trial;
    trial_explain_end(trial, test_case, result);
    findings_absorb(&hearing->findings, &trial->execution.findings);
    ARRAY_EACH(finding, hearing->findings)
        if (finding_set_has(test_case->exercise->raised, finding->kind) && !finding->doubtful)
            finding->severity = SEVERITY_ERROR;
    struct error error;
    if (trial->returned && !result->reason && !result->cancelled &&
        !findings_find(&hearing->findings, FINDING_UNSUPPORTED) &&
        !compare_case(test_case, trial->outputs.items,
                      text_string(&trial->execution.outcome.output), &hearing->findings, &error))
        blame_lesson(&error, result);
    findings_order(&hearing->findings);
}

/* Over the large cases and the variants, the figure that is nearest its limit, or furthest past. */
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

void hearing_apply_rules(struct hearing *hearing, struct result *result) {
    const struct execution *execution = &hearing->trial.execution;
    if (!hearing->test_case.exercise->rules.count)
        return;
    if (execution->records_cut) {
        findings_add(&hearing->findings, FINDING_LIMIT,
                     "The program made too many launches and copies for its rules to be measured.")
            ->advice = text_copy("Let one launch or copy handle many elements.");
        return;
    }
    rule_outcome_list outcomes = {0};
    struct error error;
    if (!case_apply_rules(&hearing->test_case, execution->records, &outcomes, &error))
        blame_lesson(&error, result);
    const struct stage *stage = hearing->request.bench->stage;
    ARRAY_EACH(outcome, outcomes) {
        take_measure(outcome, hearing->label, result);
        if (outcome->kept)
            continue;
        struct finding *finding =
            findings_add(&hearing->findings, FINDING_RULE, "%s", outcome->message);
        finding->line = outcome->line;
        finding->file = outcome->line && outcome->file ? stage_show(stage, outcome->file) : NULL;
    }
    rule_outcomes_free(&outcomes);
}

bool hearing_is_telling(const struct hearing *hearing) {
    enum { FEW_ELEMENTS = 8, FEW_BLOCKS = 3 };
    const struct finding *cause = &hearing->findings.items[0];
    if (hearing->test_case.plan.hidden)
        return false;
    if (cause->kind == FINDING_OUT_OF_BOUNDS && cause->range.block_size)
        return cause->range.blocks >= FEW_BLOCKS ||
               (cause->range.elements >= 1000 && cause->range.blocks > 0);
    return (cause->kind != FINDING_WRONG_RESULT && cause->kind != FINDING_OUT_OF_BOUNDS) ||
           trial_size(&hearing->test_case) >= FEW_ELEMENTS;
}

static void keep_output(const struct hearing *hearing, bool failed, struct result *result) {
    const struct process_outcome *outcome = &hearing->trial.execution.outcome;
    if (result->output && !failed)
        return;
    struct text both = {0};
    /* What a hidden case makes a program print could give its values away. */
    if (!hearing->test_case.plan.hidden)
        text_add_format(&both, "%.*s%.*s", SHOWN_OUTPUT / 2, text_string(&outcome->errors),
                        SHOWN_OUTPUT, text_string(&outcome->output));
    text_replace(&result->output, both.length ? text_printable(both.bytes, both.length) : NULL);
    text_replace(&result->output_case, both.length ? text_copy(hearing->label) : NULL);
    text_free(&both);
}

void hearing_report(struct hearing *hearing, struct result *result) {
    bool failed = findings_fail(&hearing->findings);
    /* What smaller cases warned of, this one shows too. */
    if (failed)
        findings_free(&result->findings);
    ARRAY_EACH(finding, hearing->findings)
        if (*hearing->label)
            text_replace(&finding->test_case, text_copy(hearing->label));
    findings_absorb(&result->findings, &hearing->findings);
    keep_output(hearing, failed, result);
}

void hearing_close(struct hearing *hearing) {
    trial_free(&hearing->trial);
    findings_free(&hearing->findings);
    if (hearing->label)
        case_free(&hearing->test_case);
    free(hearing->label);
    *hearing = (struct hearing){0};
}
