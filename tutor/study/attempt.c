/* An attempt at an exercise. */
#include "tutor/study/attempt.h"

#include "grader/insight/record.h"
#include "grader/process/cancel.h"
#include "tutor/study/orphans.h"
#include "tutor/study/saves.h"
#include "tutor/study/sharing.h"

#include <string.h>
#include <unistd.h>

/* The seed of the last attempt if that failed, so that its fault stays where it was; or 0. */
static uint64_t failing_seed(const struct study *study, const struct check_request *request) {
    const struct event *last = history_tally(&study->history, request->exercise->id)->last_attempt;
    bool is_simulated = !request->settings || request->settings->backend == BACKEND_SIM;
    struct result result;
    struct error ignored;
    if (!is_simulated || !last || last->verdict != VERDICT_FAIL ||
        !history_result(&study->history, last, &result, &ignored))
        return 0;
    /* Without a case that failed, there is no fault to keep in place. */
    uint64_t seed =
        result.findings.count && result.findings.items[0].kind == FINDING_RULE ? 0 : result.seed;
    result_free(&result);
    return seed;
}

/* The learner has seen the inputs of a kept seed, so a pass must meet fresh ones too. */
static struct result check_with_seeds(const struct study *study, struct check_request *request,
                                      bool has_seed) {
    uint64_t fresh = action_seed(), kept = has_seed ? 0 : failing_seed(study, request);
    request->seed = has_seed ? request->seed : kept ? kept : fresh;
    struct result result = check_answer(request);
    if (!kept || result.verdict != VERDICT_PASS)
        return result;
    result_free(&result);
    request->seed = fresh;
    return check_answer(request);
}

static bool repeats_last(struct study *study, const struct check_request *request,
                         struct attempt *attempt) {
    struct error ignored;
    const struct event *last =
        study_refresh(study, &ignored)
            ? history_tally(&study->history, request->exercise->id)->last_attempt
            : NULL;
    struct snapshot files = {0};
    struct result result = {0};
    bool same = last && last->verdict == attempt->result.verdict &&
                history_files(&study->history, last, &files, &ignored) &&
                saves_digest(&files) == saves_digest(request->answer) &&
                history_result(&study->history, last, &result, &ignored) &&
                result.backend == attempt->result.backend;
    if (same)
        memcpy(attempt->receipt.id, last->id, sizeof attempt->receipt.id);
    snapshot_free(&files);
    result_free(&result);
    return same;
}

static void record(struct study *study, const struct check_request *request, bool on_save,
                   struct attempt *attempt) {
    int turn = on_save ? workspace_take_turn(study->workspace) : -1;
    attempt->lost = !(on_save && repeats_last(study, request, attempt)) &&
                    !action_record(study, request->exercise, request->answer, &attempt->result,
                                   &attempt->receipt, &attempt->why_lost);
    if (turn >= 0)
        close(turn);
}

struct attempt attempt_make(struct study *study, struct check_request request,
                            struct attempt_options options) {
    char *tickets = orphans_tickets(study);
    request.tickets = tickets;
    struct attempt attempt = {.result = check_with_seeds(study, &request, options.has_seed)};
    free(tickets);
    request.tickets = NULL;
    if (attempt.result.cancelled)
        return attempt;
    if (options.compare || record_breaks_budget(&attempt.result))
        record_solution_figures(&request, &attempt.result);
    if (options.compare || request.exercise->timed)
        record_comparison(&request, &attempt.result);
    if (study->workspace)
        record(study, &request, options.on_save, &attempt);
    sharing_tell_attempt(study, request.exercise, request.answer, &attempt.result);
    return attempt;
}

void attempt_finish(struct attempt *attempt, struct study *study) {
    result_free(&attempt->result);
    if (study->workspace && !attempt->lost && !cancel_requested() &&
        workspace_is_own(workspace_folder(study->workspace)))
        workspace_pack(study->workspace);
}
