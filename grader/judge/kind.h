/* The kinds of answer. The judge takes them all through the same cases, rules and probes. They
 * differ only in the operations here, and grader/check/check.c chooses one by the exercise.
 *
 *   kind           build                     run_case                finish
 *   function_kind  hipcc, with our driver    arguments in memory     timing, on a real GPU
 *   program_kind   hipcc and gfortran        input.txt, output.txt   submitting a batch script
 *   project_kind   its own make or CMake     input.txt, output.txt   that, and the Makefile's rules
 *   lab_kind       hipcc                     as from a shell         as for a function
 */
#ifndef GRADER_JUDGE_KIND_H
#define GRADER_JUDGE_KIND_H

#include "grader/judge/case_run.h"

struct case_result;

/* An operation that takes a `result` only adds to it. When it returns false, what it added says
 * why: a finding, or the reason that we cannot tell. */
struct answer_kind {
    /* Puts the answer's files into `answer->stage`, which is open and empty. */
    bool (*stage)(struct staged_answer *answer, struct result *result);
    /* Builds the answer, or starts to: staged_answer_program() waits for the end. */
    bool (*build)(struct staged_answer *answer, const struct build_plan *plan,
                  struct result *result);
    /* Hands one case to the built program, and collects its outputs. */
    struct case_run (*run_case)(const struct case_run_request *request);
    /* For a kind whose cases say nothing of what is expected; else NULL. Adds findings for a run
     * that returned, and sees to its provenance too. False if the lesson is at fault. */
    bool (*compare)(struct case_result *judged, const struct staged_answer *answer,
                    struct error *error);
    /* Does what is left once every case has passed. `largest` is the largest of them. */
    bool (*finish)(struct staged_answer *answer, const struct case_result *largest,
                   struct result *result);
    /* Frees what the others have added to `answer`, also after a failure. May be NULL. */
    void (*release)(struct staged_answer *answer);
};

#endif
