/* A matrix as a picture. A shade has a sign of its own, which shows where colour does not. */
#ifndef TUTOR_SHEET_PICTURE_SHEET_H
#define TUTOR_SHEET_PICTURE_SHEET_H

#include "grader/insight/recording.h"
#include "tutor/sheet/sheet.h"

/* Draws each result that is meant as a picture, or if none is, each matrix, at most `rows` tall.
 * One that is wrong stands beside what was expected. False if there is none. */
bool picture_sheet_add(struct sheet *sheet, const struct recording *recording, int rows);
/* Whether the exercise means one of them as a picture. */
bool picture_sheet_is_meant(const struct recording *recording);

#endif
