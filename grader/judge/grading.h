/* Grades an answer that is one function, on one target. */
#ifndef GRADER_JUDGE_GRADING_H
#define GRADER_JUDGE_GRADING_H

#include "grader/judge/request.h"
#include "grader/run/target.h"

/* Fills in `result`, but for its verdict. With `simulated_first`, what the simulator has settled
 * (who computed the result) is not asked again of a real GPU. */
void grading_run(const struct check_request *request, const struct target *target,
                 bool simulated_first, struct result *result);

struct hearing;

/* One case, to be run again on the simulator and looked at. */
struct replay {
    size_t index;
    const char *variant;   /* or NULL */
    bool plain;            /* on the plain build, not the strict one */
    const json_t *options; /* more of the simulator's */
    void (*see)(void *context, struct hearing *hearing);
    void *context;
};

/* Calls `see`, unless it adds to `result` why the case cannot run. */
void grading_replay(const struct check_request *request, const struct replay *replay,
                    struct result *result);

#endif
