/* Which case of an exercise to look at. */
#ifndef GRADER_INSIGHT_CHOICE_H
#define GRADER_INSIGHT_CHOICE_H

#include "grader/check/check.h"

enum choice_size {
    CHOICE_SMALL, /* the one that failed, or else one of several blocks that is still easy to see */
    CHOICE_LARGE, /* one that the rules apply to */
    CHOICE_FINEST, /* the one that failed, or else the largest */
};

struct choice {
    size_t index;
    const char *variant; /* the exercise's, or NULL */
    const char *remark;  /* why it is not the case that failed, or NULL */
};

/* Only CHOICE_LARGE, which shows no values, ever gives a hidden case. */
bool choice_make(const struct check_request *request, const struct result *checked,
                 enum choice_size size, struct choice *choice, struct error *error);
/* The case and the variant that a finding or a measure names. */
bool choice_by_label(const struct check_request *request, const char *label, bool large_only,
                     struct choice *choice);

#endif
