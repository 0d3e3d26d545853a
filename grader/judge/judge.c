/* The judge. For each variant of the exercise it builds the answer, runs the cases in order until
 * one does not pass, checks that the kernels did the work, and lets the answer's kind finish.
 *
 * Each step returns whether to go on. The result is only added to, and never read. */
#include "grader/judge/judge.h"

#include "grader/course/project.h"
#include "grader/judge/case_result.h"
#include "grader/judge/examine.h"
#include "grader/judge/prefetch.h"
#include "grader/judge/provenance.h"
#include "grader/process/cancel.h"

#include <math.h>

/* Of the cases that passed, the one with the most input for each element of its outputs. */
struct reduction {
    double ratio;
    size_t index;
    struct built_program program;
    struct unreduced unreduced;
};

/* One variant of the answer on its way through the cases. */
struct round {
    struct staged_answer *answer;
    const struct check_request *request;
    const char *variant, *next_variant; /* the second is NULL in the last round */
    bool checks_provenance;
    struct result *result;
    struct prefetch *prefetch;
    struct case_result largest; /* of the cases that passed */
    double sharing;             /* the best provenance_sharing() of those */
    struct reduction reduction;
};

static bool has_doubts(const struct findings *findings) {
    ARRAY_EACH(finding, *findings)
        if (finding->doubtful)
            return true;
    return false;
}

/* Replaces the doubtful findings by those of `strict`, which is left empty. */
static void replace_doubts(struct findings *findings, struct findings *strict) {
    ARRAY_EACH(finding, *findings) {
        if (finding->doubtful)
            finding_free(finding);
        else
            findings_merge(strict, *finding);
    }
    findings->count = 0;
    findings_absorb(findings, strict);
    findings_order(findings);
}

/* Runs a large case again, as the learner wrote it. What it gives borrows the test case, and so has
 * no label. Its run has not returned if there is no strict build. */
static struct case_result run_strictly(const struct round *round, struct case_result *judged) {
    struct case_result strict = {.test_case = judged->test_case};
    struct built_program program = staged_answer_program(round->answer, false, round->result);
    if (!program.path)
        judged->program = program;
    if (!program.path || program.flavour != FLAVOUR_STRICT)
        return strict;
    case_result_run(&strict, round->answer, program, NULL);
    if (strict.trouble.cancelled || process_was_disturbed(&strict.run.execution.outcome)) {
        trouble_add(&judged->trouble, strict.trouble);
        strict.trouble = (struct trouble){0};
        if (strict.run.execution.ends_so_always)
            findings_absorb(&judged->findings, &strict.findings);
    }
    return strict;
}

/* A doubtful finding of the plain build may be the optimiser's doing, or a real mistake that only a
 * large case shows. So the case runs again on the strict build. If that runs out of a budget which
 * the plain build kept, the doubts stay warnings. */
static void settle_doubts(const struct round *round, struct case_result *judged) {
    struct case_result strict = run_strictly(round, judged);
    if (strict.run.returned && !findings_find(&strict.findings, FINDING_UNSUPPORTED))
        replace_doubts(&judged->findings, &strict.findings);
    case_result_free(&strict);
}

static bool may_be_folded(const rule_outcome_list *outcomes) {
    ARRAY_EACH(outcome, *outcomes)
        if (outcome->may_be_folded)
            return true;
    return false;
}

/* A rule may be broken only because the optimiser found that a ballot, a shuffle, a barrier or an
 * atomic was not needed. It is kept if the strict build keeps it. */
static void count_as_written(const struct round *round, struct case_result *judged) {
    struct case_result strict = run_strictly(round, judged);
    if (strict.run.returned)
        case_result_apply_rules(&strict);
    for (size_t i = 0; i < strict.rules.count; i++) {
        struct rule_outcome optimised = judged->rules.items[i];
        if (optimised.may_be_folded && strict.rules.items[i].kept) {
            judged->rules.items[i] = strict.rules.items[i];
            strict.rules.items[i] = optimised;
        }
    }
    case_result_free(&strict);
}

static void judge_rules(const struct round *round, struct case_result *judged) {
    case_result_apply_rules(judged);
    if (may_be_folded(&judged->rules))
        count_as_written(round, judged);
    ARRAY_EACH(outcome, judged->rules)
        outcome->kept |= outcome->rule->budget && round->request->waives_budgets;
    if (!trouble_happened(&judged->trouble))
        case_result_add_broken_rules(judged, &round->answer->stage);
}

static bool rules_apply(const struct round *round, const struct case_result *judged) {
    const struct project *project = round->request->exercise->project;
    if (round->answer->target != TARGET_SIMULATOR || trouble_happened(&judged->trouble))
        return false;
    /* What a batch script asks for can be judged even if it does not run the program yet. */
    return (project && project->batch) || case_result_verdict(judged) == VERDICT_PASS;
}

static struct case_result judge_case(struct round *round, size_t index) {
    const struct exercise *exercise = round->request->exercise;
    bool large = exercise->cases.items[index].large;
    struct case_result judged = prefetch_take(round->prefetch, index);
    if (!judged.label)
        return judged;
    struct built_program program = staged_answer_program(round->answer, large, round->result);
    if (!program.path)
        return judged;
    watcher_tell(&round->request->watcher, WATCHER_RUNNING, "Running %s%s(case %zu of %zu)",
                 judged.label, *judged.label ? " " : "", index + 1, exercise->cases.count);
    case_result_run(&judged, round->answer, program, NULL);
    if (large && has_doubts(&judged.findings))
        settle_doubts(round, &judged);
    if (large && rules_apply(round, &judged))
        judge_rules(round, &judged);
    return judged;
}

static bool hit_a_limit(const struct case_result *judged) {
    enum process_end end = judged->run.execution.outcome.end;
    return end != PROCESS_EXITED && end != PROCESS_SIGNALED;
}

/* The first case that fails is often too small to show what is wrong. This takes it over, and gives
 * it or a later small case that fails in the same way and shows a pattern. */
static struct case_result find_clearer_failure(struct round *round, struct case_result first) {
    const struct exercise *exercise = round->request->exercise;
    bool searching =
        !case_result_shows_pattern(&first) && !hit_a_limit(&first) && !first.trouble.reason;
    for (size_t i = first.test_case.index + 1;
         searching && i < exercise->cases.count && !exercise->cases.items[i].large; i++) {
        struct case_result next = judge_case(round, i);
        if (case_result_verdict(&next) == VERDICT_FAIL &&
            next.findings.items[0].kind == first.findings.items[0].kind &&
            case_result_shows_pattern(&next)) {
            case_result_free(&first);
            return next;
        }
        /* After a slow case, the larger ones would keep the learner waiting. */
        searching = !trouble_happened(&next.trouble) && !hit_a_limit(&next) &&
                    !findings_find(&next.findings, FINDING_HANG);
        case_result_free(&next);
    }
    return first;
}

static void probe_provenance(const struct round *round, struct case_result *passed) {
    watcher_tell(&round->request->watcher, WATCHER_RUNNING,
                 "Checking that the kernels do the work");
    struct case_run_request request = case_result_request(passed, round->answer);
    trouble_add(&passed->trouble, provenance_probe(&request, &passed->run, &passed->findings));
}

/* An answer that launches nothing is caught at once, without waiting for the large cases. */
static bool merits_early_probe(const struct round *round, const struct case_result *passed) {
    return round->checks_provenance && round->request->exercise->on_gpu &&
           case_size(&passed->test_case) >= PROVENANCE_LEAST_WORK &&
           passed->run.execution.totals.most_threads == 0;
}

/* Takes the case over. */
static void remember_pass(struct round *round, struct case_result passed) {
    round->result->cases_passed++;
    round->sharing = fmax(round->sharing, provenance_sharing(&passed.run.execution.totals));
    double ratio = kernel_work_reduction_ratio(&passed.test_case);
    if (ratio > round->reduction.ratio)
        round->reduction =
            (struct reduction){ratio, passed.test_case.index, passed.program,
                               kernel_work_find_unreduced(&passed.test_case, &passed.run)};
    if (case_size(&passed.test_case) >= case_size(&round->largest.test_case)) {
        case_result_free(&round->largest);
        round->largest = passed;
    } else {
        case_result_free(&passed);
    }
}

static bool pass_cases(struct round *round) {
    for (size_t i = 0; i < round->request->exercise->cases.count; i++) {
        struct case_result judged = judge_case(round, i);
        enum verdict verdict = case_result_verdict(&judged);
        if (verdict == VERDICT_FAIL)
            judged = find_clearer_failure(round, judged);
        else if (verdict == VERDICT_PASS && merits_early_probe(round, &judged))
            probe_provenance(round, &judged);
        if (case_result_report(&judged, round->result) != VERDICT_PASS) {
            case_result_free(&judged);
            return false;
        }
        remember_pass(round, judged);
        if (round->next_variant)
            staged_answer_compile_ahead(round->answer, round->next_variant);
    }
    return true;
}

static bool pass_reduction(const struct round *round) {
    const struct reduction *reduction = &round->reduction;
    if (!reduction->unreduced.values || round->next_variant)
        return true;
    struct case_result judged = case_result_make(round->request, reduction->index, round->variant);
    judged.program = reduction->program;
    struct case_run_request request = case_result_request(&judged, round->answer);
    if (judged.label)
        trouble_add(&judged.trouble,
                    provenance_probe_reduction(&request, &reduction->unreduced, &judged.findings));
    bool passed = case_result_report(&judged, round->result) == VERDICT_PASS;
    case_result_free(&judged);
    return passed;
}

static bool pass_provenance(struct round *round) {
    const struct exercise *exercise = round->request->exercise;
    struct case_result *largest = &round->largest;
    if (!round->checks_provenance)
        return true;
    if (exercise->on_gpu && !round->next_variant)
        probe_provenance(round, largest);
    if (exercise->parallel && !largest->findings.count &&
        case_size(&largest->test_case) >= PROVENANCE_LEAST_WORK)
        provenance_judge_sharing(round->sharing, &largest->run.execution, &largest->findings);
    ARRAY_EACH(finding, largest->findings)
        stage_rename(&round->answer->stage, finding);
    return case_result_report(largest, round->result) == VERDICT_PASS && pass_reduction(round);
}

static bool pass_round(struct round *round) {
    struct staged_answer *answer = round->answer;
    struct build_plan plan = {
        .variant = round->variant,
        .flavours = {answer->target == TARGET_SIMULATOR ? FLAVOUR_STRICT : FLAVOUR_GUARDED,
                     FLAVOUR_PLAIN},
        .flavour_count = answer->target == TARGET_NVIDIA ? 1 : 2};
    round->prefetch = prefetch_start(round->request, round->variant);
    bool finishes = !round->next_variant || round->request->exercise->compare_times;
    bool passed = answer->kind->build(answer, &plan, round->result) && pass_cases(round) &&
                  pass_provenance(round) &&
                  (!finishes || answer->kind->finish(answer, &round->largest, round->result));
    case_result_free(&round->largest);
    prefetch_free(round->prefetch);
    return passed;
}

struct result judge_answer(const struct answer_kind *kind, const struct check_request *request,
                           const struct target *target, bool simulated_first) {
    const struct exercise *exercise = request->exercise;
    /* On hardware, the launches inside a library cannot be skipped or counted. */
    bool hidden_launches = target->kind != TARGET_SIMULATOR && exercise_needs_library(exercise);
    size_t rounds = exercise->variant_macro ? exercise->variants.count : 1;
    struct result result = {.cases_total = (int)(rounds * exercise->cases.count),
                            .device = text_copy(target->device)};
    struct staged_answer answer;
    bool passing = staged_answer_open(&answer, kind, request, target, &result);
    if (passing)
        examine_answer(&answer, &result);
    for (size_t i = 0; passing && i < rounds; i++)
        passing = pass_round(&(struct round){
            .answer = &answer,
            .request = request,
            .variant = exercise->variant_macro ? exercise->variants.items[i] : NULL,
            .next_variant = i + 1 < rounds ? exercise->variants.items[i + 1] : NULL,
            .checks_provenance = !simulated_first && !hidden_launches && !kind->compare,
            .result = &result});
    staged_answer_close(&answer);
    result.cancelled |= cancel_requested() != 0;
    result_conclude(&result);
    /* A step that stopped the check has said why. If one forgot, that must not become a pass. */
    if (!passing && result.verdict == VERDICT_PASS) {
        result_give_up(&result, "The check stopped early without a reason. Please report this.");
        result_conclude(&result);
    }
    return result;
}
