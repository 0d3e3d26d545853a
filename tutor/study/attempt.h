/* An attempt at an exercise: a check, its entry in the workspace's history, and the tidying after.
 * `hiptutor check`, `watch` and the tutor's screen all make theirs here. */
#ifndef TUTOR_STUDY_ATTEMPT_H
#define TUTOR_STUDY_ATTEMPT_H

#include "tutor/study/actions.h"

struct attempt {
    struct result result;
    struct receipt receipt; /* its id is "" unless the attempt was recorded */
    bool lost;              /* it should have been recorded, and `why_lost` says why it was not */
    struct error why_lost;
};

struct attempt_options {
    bool has_seed; /* the request's is the user's choice */
    bool compare;  /* with the solution, even if the exercise would not */
    bool on_save;  /* nobody asked for it, and another process may have noticed the same save */
};

/* Checks the answer and, if the study has a workspace, records the result unless it was cancelled.
 * So show the result only afterwards, and no verdict is seen and then lost. The solution's figures
 * are measured if the answer breaks a budget, and a pass of a timed exercise gets a comparison. The
 * request's `tickets` is filled in here, and the result has the seed that was used. */
struct attempt attempt_make(struct study *study, struct check_request request,
                            struct attempt_options options);
/* Call it once the result has been shown: it packs the workspace if that is due, which can take a
 * while, and frees the attempt. */
void attempt_finish(struct attempt *attempt, struct study *study);

#endif
