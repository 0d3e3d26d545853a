/* Proves a course, checking its files side by side. */
#include "grader/check/prove.h"

#include "grader/base/file.h"
#include "grader/check/check.h"
#include "grader/course/course.h"
#include "grader/process/cancel.h"
#include "grader/process/process.h"
#include "grader/settings/toolchain.h"

#include <math.h>
#include <pthread.h>
#include <string.h>

struct claim {
    const struct exercise *exercise;
    const struct answer *answer;
};

struct proving {
    const struct prove_request *request;
    ARRAY(struct claim) claims;
    pthread_mutex_t lock; /* for the rest, and for showing */
    size_t next, done;
    struct prove_totals *totals;
};

static bool is_named(const struct exercise *exercise, const char *name) {
    const struct chapter *chapter = exercise->lesson->chapter;
    char *end;
    long number = strtol(name, &end, 10);
    return strcmp(name, exercise->id) == 0 || strcmp(name, chapter->id) == 0 ||
           strcmp(name, file_name(chapter->folder)) == 0 ||
           (*name && !*end && number == chapter->number);
}

static void add_claims(struct proving *proving, const struct exercise *exercise) {
    const char *const *only = proving->request->only;
    bool chosen = !only || !*only;
    for (; only && *only; only++)
        chosen |= is_named(exercise, *only);
    if (!chosen)
        return;
    ARRAY_PUSH(proving->claims, (struct claim){exercise, &exercise->solution});
    if (exercise->graded)
        ARRAY_PUSH(proving->claims, (struct claim){exercise, &exercise->template});
    ARRAY_EACH(answer, exercise->answers)
        ARRAY_PUSH(proving->claims, (struct claim){exercise, answer});
}

static bool gather_claims(struct proving *proving, struct error *error) {
    const struct course *course = proving->request->course;
    ARRAY_EACH(lesson, course->lessons)
        ARRAY_EACH(part, (*lesson)->parts)
            if (part->exercise)
                add_claims(proving, part->exercise);
    for (const char *const *name = proving->request->only; name && *name; name++) {
        bool known = false;
        ARRAY_EACH(claim, proving->claims)
            known |= is_named(claim->exercise, *name);
        if (!known)
            return error_refuse(error,
                                "The course has no exercise, or chapter with exercises, named %s. "
                                "See `hiptutor list`.",
                                *name);
    }
    return true;
}

static char *word_claim(const struct claim *claim) {
    const struct answer *answer = claim->answer;
    if (answer->right)
        return text_copy("passes with no finding");
    struct text text = {0};
    text_add(&text, answer == &claim->exercise->template && !answer->fails_with
                        ? "compiles and fails"
                        : "fails");
    const char *joint = " with ";
    for (enum finding_kind kind = 0; kind < FINDING_KIND_COUNT; kind++)
        if (finding_set_has(answer->fails_with, kind)) {
            text_add_format(&text, "%s%s", joint, finding_kind_name(kind));
            joint = " or ";
        }
    return text_take(&text);
}

static bool holds(const struct answer *answer, const struct result *result) {
    if (answer->right)
        return result->verdict == VERDICT_PASS && result->findings.count == 0;
    bool stated = false;
    ARRAY_EACH(finding, result->findings)
        stated |= finding->severity == SEVERITY_ERROR &&
                  (answer->fails_with ? finding_set_has(answer->fails_with, finding->kind)
                                      : finding->kind != FINDING_COMPILE_ERROR);
    return result->verdict == VERDICT_FAIL && stated;
}

static char *word_problem(const struct result *result) {
    struct text text = {0};
    text_add(&text, result->verdict == VERDICT_PASS   ? "it passed"
                    : result->verdict == VERDICT_FAIL ? "it failed"
                                                      : "there was no verdict");
    finding_set named = 0;
    ARRAY_EACH(finding, result->findings) {
        if (!finding_set_has(named, finding->kind))
            text_add_format(&text, "%s%s", named ? ", " : " with ",
                            finding_kind_name(finding->kind));
        named |= (finding_set)1 << finding->kind;
    }
    return text_take(&text);
}

static bool on_hardware(const struct settings *settings) {
    return settings && settings->backend != BACKEND_SIM &&
           !(settings->backend == BACKEND_SLURM && settings->job_on_sim);
}

static void show(struct proving *proving, const struct claim *claim, struct proof proof) {
    char *name = claim->answer->path
                     ? text_copy(claim->answer->path)
                     : text_format("%s/%s", claim->exercise->id, claim->answer->name);
    char *wording = word_claim(claim);
    if (on_hardware(proving->request->settings) && proof.outcome == PROOF_HOLDS &&
        proof.result->device)
        text_replace(&wording, text_format("%s, on the %s", wording, proof.result->device));
    struct prove_totals *totals = proving->totals;
    size_t *const counts[] = {[PROOF_HOLDS] = &totals->held,
                              [PROOF_BROKEN] = &totals->broken,
                              [PROOF_COULD_NOT_TELL] = &totals->could_not_tell,
                              [PROOF_UNAVAILABLE] = &totals->unavailable};
    pthread_mutex_lock(&proving->lock);
    ++*counts[proof.outcome];
    proof.exercise = claim->exercise->id;
    proof.path = name;
    proof.claim = wording;
    proof.done = ++proving->done;
    proof.total = proving->claims.count;
    if (proving->request->show)
        proving->request->show(proving->request->context, &proof);
    pthread_mutex_unlock(&proving->lock);
    free(wording);
    free(name);
}

static struct result check_with(const struct proving *proving, const struct claim *claim,
                                const struct snapshot *snapshot, const struct settings *settings) {
    return check_answer(&(struct check_request){.exercise = claim->exercise,
                                                .answer = snapshot,
                                                .seed = proving->request->seed,
                                                .settings = settings});
}

/* On a GPU, an answer that goes out of bounds meets the guard zones alone first. They miss reads,
 * and the simulator then has its turn. No other wrong answer goes to hardware unless it must: some
 * would hang a GPU that others share. */
static struct result check_claim(const struct proving *proving, const struct claim *claim,
                                 const struct snapshot *snapshot) {
    const struct settings *settings = proving->request->settings;
    if (!on_hardware(settings) || claim->answer->right)
        return check_with(proving, claim, snapshot, settings);
    struct settings changed = *settings;
    changed.skip_simulator = true;
    if (finding_set_has(claim->answer->fails_with, FINDING_OUT_OF_BOUNDS)) {
        struct result result = check_with(proving, claim, snapshot, &changed);
        if (holds(claim->answer, &result) || result.cancelled)
            return result;
        result_free(&result);
    }
    changed.backend = BACKEND_SIM;
    return check_with(proving, claim, snapshot, &changed);
}

/* Why a claim that got no verdict was never within this machine's reach, or NULL. */
static const char *out_of_reach(const struct proving *proving, const struct claim *claim,
                                const struct result *result, const char *missing) {
    const struct settings *settings = proving->request->settings;
    if (missing || !on_hardware(settings))
        return missing;
    if (claim->exercise->amd_only && claim->answer->right)
        return result->reason;
    struct toolchain toolchain;
    struct error ignored;
    if (claim->answer->right && exercise_is_function(claim->exercise))
        return NULL;
    if (!toolchain_find(&toolchain, COMPILER_HIPCC, SIMULATED_ARCHITECTURE, settings, &ignored))
        return "Only the simulator can prove this, and it needs hipcc.";
    toolchain_free(&toolchain);
    return NULL;
}

/* Compilers differ, so the time that a budget states for the solution need only be near. */
static char *stale_time(const struct claim *claim, const struct result *result) {
    const double near = 1.2;
    if (claim->answer != &claim->exercise->solution)
        return NULL;
    ARRAY_EACH(rule, claim->exercise->rules)
        ARRAY_EACH(measure, result->measures)
            if (rule->solution > 0 && strcmp(measure->rule, rule->statement) == 0 &&
                fabs(log(measure->value / rule->solution)) > log(near))
                return text_format("its time_budget says `solution = %.4g`, but should say "
                                   "`solution = %.3g`",
                                   rule->solution, measure->value);
    return NULL;
}

static void show_result(struct proving *proving, const struct claim *claim,
                        const struct result *result, const char *missing) {
    struct proof proof = {.outcome = PROOF_HOLDS, .result = result};
    char *problem = word_problem(result), *stale = stale_time(claim, result);
    if (result->verdict == VERDICT_ERROR) {
        const char *excuse = out_of_reach(proving, claim, result, missing);
        proof = excuse ? (struct proof){.outcome = PROOF_UNAVAILABLE, .problem = excuse}
                       : (struct proof){
                             .outcome = PROOF_COULD_NOT_TELL, .problem = problem, .result = result};
    } else if (stale || !holds(claim->answer, result)) {
        proof.outcome = PROOF_BROKEN;
        proof.problem = stale ? stale : problem;
    }
    if (!result->cancelled)
        show(proving, claim, proof);
    free(problem);
    free(stale);
}

static void prove_claim(struct proving *proving, const struct claim *claim) {
    struct provision provision = exercise_provision(claim->exercise);
    struct snapshot snapshot = {0};
    struct error error;
    if (answer_read(claim->exercise, claim->answer, &snapshot, &error)) {
        struct result result = check_claim(proving, claim, &snapshot);
        show_result(proving, claim, &result, provision.missing);
        result_free(&result);
    } else {
        show(proving, claim, (struct proof){.outcome = PROOF_BROKEN, .problem = error.message});
    }
    snapshot_free(&snapshot);
    provision_free(&provision);
}

static void *work(void *argument) {
    struct proving *proving = argument;
    for (;;) {
        pthread_mutex_lock(&proving->lock);
        size_t index = proving->next++;
        pthread_mutex_unlock(&proving->lock);
        if (index >= proving->claims.count || cancel_requested())
            return NULL;
        prove_claim(proving, &proving->claims.items[index]);
    }
}

bool prove_course(const struct prove_request *request, struct prove_totals *totals,
                  struct error *error) {
    struct proving proving = {
        .request = request, .lock = PTHREAD_MUTEX_INITIALIZER, .totals = totals};
    *totals = (struct prove_totals){0};
    bool accepted = gather_claims(&proving, error);
    size_t jobs = (size_t)(request->jobs > 0 ? request->jobs : process_cores());
    ARRAY(pthread_t) threads = {0};
    for (pthread_t thread; accepted && threads.count + 1 < jobs &&
                           threads.count + 1 < proving.claims.count &&
                           pthread_create(&thread, NULL, work, &proving) == 0;)
        ARRAY_PUSH(threads, thread);
    if (accepted)
        work(&proving);
    ARRAY_EACH(thread, threads)
        pthread_join(*thread, NULL);
    ARRAY_FREE(threads);
    ARRAY_FREE(proving.claims);
    return accepted && (!cancel_requested() || error_trouble(error, "It was cancelled."));
}
