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

/* In roofline_sheet.c. */
void roofline_sheet_add(struct sheet *sheet, const struct profile_kernel *kernel);

#endif
