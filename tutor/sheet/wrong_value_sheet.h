/* A small case that an answer fails, on a sheet. */
#ifndef TUTOR_SHEET_WRONG_VALUE_SHEET_H
#define TUTOR_SHEET_WRONG_VALUE_SHEET_H

#include "tutor/sheet/excerpt.h"

/* Adds what a recording with the wish `explains` has: the case's values, what the thread behind its
 * first wrong element had read, and the question about a known mistake. */
void wrong_value_sheet_add(struct sheet *sheet, const struct recording *recording);

#endif
