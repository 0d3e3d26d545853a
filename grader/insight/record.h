/* Making recordings: of one case of an answer, run again, or of a program as it runs. */
#ifndef GRADER_INSIGHT_RECORD_H
#define GRADER_INSIGHT_RECORD_H

#include "grader/check/check.h"
#include "grader/check/program.h"
#include "grader/insight/recording.h"

/* What to record. */
struct record_wish {
    bool map, steps;
    bool counts;   /* for the profile and the timeline; of an answer, on a large case */
    bool explains; /* of an answer with a wrong value: adds `smallest` and `question` */
    bool picture;  /* of an answer, on the largest case that may be shown */
    /* For the steps. What is not chosen follows the first finding in a kernel, if an answer has
     * one; otherwise it is the first. */
    bool has_launch, has_block;
    int64_t launch; /* from 0 */
    int64_t block[RECORDING_AXES];
    /* Unless it is NULL, the steps are instead of the nearest block after that one, or before it,
     * that meets this goal of goal.h. If none does, the recording has `goal_missed`. */
    const char *goal;
    bool backwards;
};

/* Runs one case on the simulator: the one that `checked` failed on, if it suits. `checked` is what
 * came of this request. The JSON is for recording_open(), and has `trouble` if nothing could run.
 */
json_t *record_answer(const struct check_request *request, const struct result *checked,
                      struct record_wish wish);

/* In record_solution.c. Gives each of the result's budgets the solution's figure on its case. */
void record_solution_figures(const struct check_request *request, struct result *checked);
/* After a pass on the simulator, estimates the template, the answer and the solution on the last
 * case. */
void record_comparison(const struct check_request *request, struct result *checked);
/* Whether the result breaks a budget, so that those figures are worth their time. */
bool record_breaks_budget(const struct result *checked);

/* Whether the result's first fault is wrong values, which only a map can make plain. */
bool record_merits_preview(const struct result *checked);
/* Whether the exercise means one of its results as a picture. */
bool record_has_picture(const struct exercise *exercise, uint64_t seed);

/* Makes the request record into `recording`, an empty object. */
void record_program(struct program_request *request, struct record_wish wish, json_t *recording);
/* Runs the program as often as the wish needs, so the request must be `detached`. The JSON is as
 * record_answer()'s, with the `result` too. */
json_t *record_program_again(struct program_request request, struct record_wish wish);

#endif
