/* The outcome of a check or a run. A result owns its strings, and any may be NULL. */
#ifndef GRADER_VERDICT_RESULT_H
#define GRADER_VERDICT_RESULT_H

#include "grader/base/error.h"
#include "grader/settings/settings.h"
#include "grader/verdict/finding.h"
#include "grader/verdict/trouble.h"

/* VERDICT_ERROR means that we could not tell. */
enum verdict { VERDICT_ERROR, VERDICT_PASS, VERDICT_FAIL };

/* A figure that a rule limits, beside its limit. */
struct result_measure {
    char *rule;                /* as the exercise states it */
    double value, least, most; /* a missing limit is infinite */
    bool kept;
    char *test_case; /* that the figure is from */
    bool has_solution;
    double solution; /* the solution's figure on that case */
};

/* The kernels' time on one case. */
struct result_timing {
    char *label; /* the case, or the variant: "BLOCK_SIZE=128" */
    double seconds;
    double bytes; /* of the case's inputs and outputs, for GB/s */
};

typedef ARRAY(struct result_timing) timing_list;

/* Empty when zeroed. */
struct result {
    enum verdict verdict;
    enum backend backend;
    uint64_t seed;
    bool cancelled; /* stopped on request: the verdict is VERDICT_ERROR and nothing is recorded */
    char *reason;   /* why we could not tell, when no finding says so */
    char *device;   /* what it ran on: "simulated MI210" */
    struct findings findings;
    int cases_passed, cases_total;
    ARRAY(char *) notes; /* for the reader: what was not checked, which library was used */
    ARRAY(struct result_measure) measures;
    timing_list timings;    /* measured, on a real GPU */
    timing_list estimates;  /* the time model's, for each variant */
    timing_list comparison; /* the time model's, for the template, the answer and the solution */
    bool only_over_budget;  /* a fail that would pass without its budgets; not always looked for */
    int speed_level, speed_levels; /* that a pass has reached, of those that its exercise has */
    char *compiler_output;         /* as the compiler printed it */
    char *output;      /* what the failing case printed, or else the first that printed */
    char *output_case; /* that case */
    bool exited;       /* for `run`: the program ended by itself, with this status */
    int exit_status;
};

const char *verdict_name(enum verdict verdict);
bool verdict_parse(const char *name, enum verdict *verdict);
/* The exit status that stands for it. */
enum status verdict_status(enum verdict verdict);

/* Orders the findings and sets the verdict from them: a learner's error fails; otherwise a
 * `reason`, `unsupported` or cancellation means that we could not tell. */
void result_conclude(struct result *result);
/* Says why we cannot tell: sets `reason`, unless there is one. */
void result_give_up(struct result *result, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
/* Takes the trouble over: sets `cancelled`, and `reason` unless there is one. */
void result_add_trouble(struct result *result, struct trouble trouble);
/* Adds a note, unless it is there. */
void result_note(struct result *result, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* The object of `check --json` and `run --report`. */
json_t *result_to_json(const struct result *result);
/* False, with nothing to free, unless it is a result. Skips keys and kinds that it does not know,
 * and makes strings printable, so the JSON may be anyone's. */
bool result_from_json(const json_t *json, struct result *result);
void result_free(struct result *result);

#endif
