/* An exercise's test cases, made from a seed, and the calls into its script that judge a run: its
 * verifier and its rules. */
#ifndef GRADER_COURSE_CASE_H
#define GRADER_COURSE_CASE_H

#include <jansson.h>

#include "grader/course/exercise.h"

enum direction { DIRECTION_IN, DIRECTION_OUT, DIRECTION_IN_OUT };

enum comparison {
    COMPARE_NOTHING,   /* an input, or an output that only the verifier looks at */
    COMPARE_IN_ORDER,  /* element by element */
    COMPARE_UNORDERED, /* `expected` is sorted: sort as many of the actual elements first */
};

struct argument {
    const struct parameter *parameter;
    enum direction direction;
    struct typed_array value; /* what goes in. For DIRECTION_OUT only its type and count matter. */
    enum comparison comparison;
    struct typed_array expected; /* may be shorter than `value`; the rest is then not compared */
    bool from_solution;          /* `expected` is left for the judge to fill in */
    double relative, absolute;
    struct typed_array
        terms;          /* for a sum: the magnitudes that were added, for each element or for all */
    size_t first_index; /* by which a message calls the first element */
    size_t columns;     /* of a row-major matrix; else 0 */
    bool picture;       /* worth drawing; `columns` is then set */
};

struct test_case {
    const struct exercise *exercise;
    size_t index;
    struct case_plan plan;
    char *label;                      /* "n = 1000", "rows = 3, cols = 1100"; may be "" */
    ARRAY(struct argument) arguments; /* one for each parameter, in order */
    struct argument result;           /* the returned value, if entry.returns */
    bool checks_printed;
    string_list printed; /* the lines of stdout, in any order */
    bool verified;       /* the exercise has a verifier for case_verify() to run */
    const char *variant; /* for the rules: the caller sets it to the variant that it ran */
};

/* The same exercise, index and seed give the same case on any machine. A fault in the script is
 * STATUS_REFUSED, with its file and line; it is no fault of the learner's. */
bool case_make(const struct exercise *exercise, size_t index, uint64_t seed, struct test_case *made,
               struct error *error);
/* The same, under limits. The script may then well fail. */
bool case_make_within(const struct exercise *exercise, size_t index, uint64_t seed,
                      struct case_limits limits, struct test_case *made, struct error *error);
void case_free(struct test_case *test_case);

/* A case's slots are its arguments in order, and then its returned value, if it has one. */
size_t case_slot_count(const struct test_case *test_case);
const struct argument *case_slot(const struct test_case *test_case, size_t index);
/* How many elements its largest array has. */
size_t case_size(const struct test_case *test_case);
/* The bytes of its arrays: twice those that go both in and out. */
double case_bytes(const struct test_case *test_case);

/* How far element `index` may lie from the expected value: 0 for integers. */
double argument_allowance(const struct argument *argument, size_t index);
/* Whether that element of `actual` is right. A NaN is right only where one is expected. */
bool argument_accepts(const struct argument *argument, const struct typed_array *actual,
                      size_t index);

/* Runs the exercise's verifier, once the comparisons have passed. `outputs` has an array for each
 * argument (those of inputs are not read), and then one for the returned value, if there is one.
 * *complaint becomes NULL, or a sentence for a wrong-result finding. */
bool case_verify(const struct test_case *test_case, const struct typed_array *outputs,
                 char **complaint, struct error *error);

struct rule_outcome {
    const struct rule *rule;
    bool kept;
    bool skipped;         /* the rule is not for this case, and so counts as kept */
    char *message;        /* for a broken one, the whole message of its finding; else NULL */
    char *file;           /* of `line`, if the rule pointed at a record with one; else NULL */
    int line;             /* in the learner's file, or 0 */
    double figure, limit; /* of a budget; the figure is NaN where the measure was not finite */
    bool at_least;        /* the limit is a floor */
    bool may_be_folded;   /* it is broken, by a count that the optimiser may have lowered */
};

typedef ARRAY(struct rule_outcome) rule_outcome_list;

/* Gives an outcome for each rule. `records` is an array of all that the simulator wrote, with
 * `counts` on, while this one large case ran. */
bool case_apply_rules(const struct test_case *test_case, const json_t *records,
                      rule_outcome_list *outcomes, struct error *error);
void rule_outcomes_free(rule_outcome_list *outcomes);

#endif
