/* One run of a built answer on one test case: what the program did, before any comparison. */
#ifndef GRADER_JUDGE_CASE_RUN_H
#define GRADER_JUDGE_CASE_RUN_H

#include "grader/course/case.h"
#include "grader/judge/staged_answer.h"
#include "grader/run/execution.h"

enum { CASE_RUN_LARGEST_FILE = 256 << 20 };

typedef ARRAY(struct typed_array) typed_array_list;

struct case_run_request {
    const struct staged_answer *answer;
    struct built_program program;
    const struct test_case *test_case;
    struct monitor_options monitor;
    struct probe_options alteration; /* a probe that only the simulator has, or zero */
    /* The simulator's options that record the run for a view; or NULL. With them, the
     * findings' records are kept too. */
    const struct options *recording;
    double host_seconds; /* that an earlier run on this case took, or 0 */
};

struct case_run {
    struct execution execution;
    struct limits limits;     /* that it ran under */
    bool returned;            /* it ran to its end, and so there are outputs */
    typed_array_list outputs; /* one for each case_slot(); that of an input is empty */
    struct text dumps;        /* a probe's dumps, or else any excerpts: see probe.h */
};

/* Runs the case in the way of the answer's kind. A run that is killed, or lies idle, is tried
 * again, to tell the answer's doing from the machine's. */
struct case_run case_run_answer(const struct case_run_request *request);

/* For a kind's `run_case`: runs the process under the checks. `process` gives the command, folder,
 * environment, limits, mounts and the case's file, if any, as its first. Fills in all of the run
 * but `returned` and `outputs`. */
struct case_run case_run_execute(const struct case_run_request *request,
                                 struct process_request process);
/* For a kind's `run_case`: a run that could not be set up. */
struct case_run case_run_not_started(const char *reason);

/* Adds to the execution's findings what a bad end means, or returns why we cannot tell. */
struct trouble case_run_explain_end(struct case_run *run, const struct test_case *test_case);
/* Runs a solution, which the error calls `name` unless it ends cleanly. Free the run either way. */
bool case_run_solution(const struct case_run_request *request, const char *name,
                       struct case_run *run, struct error *error);
void case_run_free(struct case_run *run);

#endif
