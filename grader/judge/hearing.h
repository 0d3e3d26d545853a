/* One case, heard: made, run, and judged. */
#ifndef GRADER_JUDGE_HEARING_H
#define GRADER_JUDGE_HEARING_H

#include "grader/judge/trial.h"

struct hearing {
    struct test_case test_case;
    char *label;             /* the variant's and the case's */
    const json_t *recording; /* more of the simulator's options, to look at the run; or NULL */
    struct trial_request request;
    struct trial trial;
    struct findings findings;
};

/* Makes the case. False, with the reason in `result` and nothing to close, if the lesson's script
 * fails. `variant` may be NULL. */
bool hearing_open(struct hearing *hearing, const struct exercise *exercise, size_t index,
                  uint64_t seed, const char *variant, struct result *result);
/* Runs the program and compares its outputs, forgetting any earlier run. */
void hearing_run(struct hearing *hearing, const struct bench *bench, const char *program,
                 enum flavour flavour, struct result *result);
/* Adds a finding for each rule that the run broke, and the figures to `result`. */
void hearing_apply_rules(struct hearing *hearing, struct result *result);
/* Whether its failure is large enough to show a pattern. */
bool hearing_is_telling(const struct hearing *hearing);
/* Moves its findings into `result`, with what it printed if that is the output to show. */
void hearing_report(struct hearing *hearing, struct result *result);
void hearing_close(struct hearing *hearing);

#endif
