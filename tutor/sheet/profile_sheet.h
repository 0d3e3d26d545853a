/* The profile and the budgets on a sheet. */
#ifndef TUTOR_SHEET_PROFILE_SHEET_H
#define TUTOR_SHEET_PROFILE_SHEET_H

#include "grader/insight/profile.h"
#include "grader/verdict/result.h"
#include "tutor/sheet/excerpt.h"

void profile_sheet_add(struct sheet *sheet, const struct recording *recording,
                       const struct profile *profile);
/* The learner's figure beside the limit and the solution's, for each of the result's budgets. */
void profile_sheet_add_budgets(struct sheet *sheet, const struct result *result);

/* In estimate_sheet.c. The time model's figure, and its reasons. */
void estimate_sheet_add(struct sheet *sheet, const struct recording *recording,
                        const struct profile_kernel *kernel);
/* The times of the template, the answer and the solution, if the result has them. */
void estimate_sheet_add_comparison(struct sheet *sheet, const struct result *result);

/* In against_sheet.c. Each kernel of `now` beside the same one of `before`. Both are as
 * profile_to_json() makes them, but `before` may be anyone's. */
void against_sheet_add(struct sheet *sheet, const json_t *before, const json_t *now);

/* In roofline_sheet.c. */
void roofline_sheet_add(struct sheet *sheet, const struct profile_kernel *kernel);

#endif
