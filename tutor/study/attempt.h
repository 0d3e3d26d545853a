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

/* Checks the answer and, if the study has a workspace, records the result unless it was cancelled.
 * So show the result only afterwards, and no verdict is seen and then lost. The solution's figures
 * are measured if the answer breaks a budget, or with `compare`. That, or a timed exercise, also
 * gives a pass its comparison of times. The request's `tickets` is filled
 * in here. */
struct attempt attempt_make(struct study *study, struct check_request request, bool compare);
/* Call it once the result has been shown: it packs the workspace if that is due, which can take a
 * while, and frees the attempt. */
void attempt_finish(struct attempt *attempt, struct study *study);

#endif
