/* Runs one case of a function again on the simulator. */
#include "grader/judge/rerun.h"

#include "grader/judge/function.h"
#include "grader/process/cancel.h"

static void run_and_show(struct staged_answer *answer, const struct rerun *rerun,
                         struct result *result) {
    struct case_result judged = case_result_make(answer->request, rerun->index, rerun->variant);
    struct built_program program = staged_answer_program(answer, false, result);
    if (judged.label && program.path) {
        watcher_tell(&answer->request->watcher, WATCHER_RUNNING, "Running %s", judged.label);
        case_result_run(&judged, answer, program, rerun->options);
        rerun->see(rerun->context, &answer->stage, &judged);
    }
    case_result_report(&judged, result);
    case_result_free(&judged);
}

struct trouble rerun_case(const struct check_request *request, const struct rerun *rerun) {
    struct build_plan plan = {.variant = rerun->variant,
                              .flavours = {rerun->plain ? FLAVOUR_PLAIN : FLAVOUR_STRICT},
                              .flavour_count = 1};
    struct staged_answer answer;
    struct result result = {0};
    if (staged_answer_start(&answer, &function_kind, request, &plan, &result))
        run_and_show(&answer, rerun, &result);
    struct trouble trouble = {.reason = text_copy(result.reason),
                              .cancelled = result.cancelled || cancel_requested()};
    result_free(&result);
    staged_answer_close(&answer);
    return trouble;
}
