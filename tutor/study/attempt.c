/* An attempt at an exercise. */
#include "tutor/study/attempt.h"

#include "grader/insight/record.h"
#include "grader/process/cancel.h"
#include "tutor/study/orphans.h"

struct attempt attempt_make(struct study *study, struct check_request request, bool compare) {
    char *tickets = orphans_tickets(study);
    request.tickets = tickets;
    struct attempt attempt = {.result = check_answer(&request)};
    free(tickets);
    request.tickets = NULL;
    if (attempt.result.cancelled)
        return attempt;
    if (compare || record_breaks_budget(&attempt.result))
        record_solution_figures(&request, &attempt.result);
    if (compare || request.exercise->timed)
        record_comparison(&request, &attempt.result);
    attempt.lost =
        study->workspace && !action_record(study, request.exercise, request.answer, &attempt.result,
                                           &attempt.receipt, &attempt.why_lost);
    return attempt;
}

void attempt_finish(struct attempt *attempt, struct study *study) {
    result_free(&attempt->result);
    if (study->workspace && !attempt->lost && !cancel_requested())
        workspace_pack(study->workspace);
}
